#include "Prover.h"

using namespace llvm;

namespace wavelift::width {

WarpIntrinsics::WarpIntrinsics(Prover &All)
    : Code(All.Context.Code), Algebra(All.Context.Algebra),
      Context(All.Context), Values(All.Values), Reducer(All.Reducer),
      Evaluator(All.Evaluator), Caller(All.Caller) {}

static bool isSameText(const Node &A, const Node &B) {
  return dump(withoutCasts(A)) == dump(withoutCasts(B));
}

/// Whether the shuffle is in `x += shuffle(x)` or `x = max(x, shuffle(x))`, or
/// the like with another operator whose operands may come in any order.
static bool isCombined(const Node &Shuffle, const Node &Own) {
  const Node &Other = withCasts(Shuffle), &User = *Other.Parent;
  bool IsOperator = is_contained({Operator::Add, Operator::Mul, Operator::And,
                                  Operator::Or, Operator::Xor},
                                 User.Op);
  if (User.Kind == NodeKind::Assign)
    return IsOperator && isSameText(*User[0], Own);
  bool IsExtreme = User.Kind == NodeKind::Call && !User.Callee &&
                   !User.Name.starts_with("atomic") &&
                   (reductionOf(User.Name) & (ByMin | ByMax));
  const Node *Store = withCasts(User).Parent;
  return (IsOperator || IsExtreme) && Store->Kind == NodeKind::Assign &&
         Store->Op == Operator::None && isSameText(*(*Store)[0], Own) &&
         any_of(User.Children, [&](const Node *Operand) {
           return Operand && isSameText(*Operand, Own);
         });
}

static unsigned reductionAround(const Node &Shuffle) {
  const Node &User = *withCasts(Shuffle).Parent;
  return User.Kind == NodeKind::Call ? reductionOf(User.Name)
                                     : reductionOf(User.Op);
}

static std::vector<const Node *> readsOf(const Variable &V, const Node *Root) {
  std::vector<const Node *> Reads;
  forEachNode(Root, [&](const Node &N) {
    if (N.Kind == NodeKind::VariableRef && N.Var == &V)
      Reads.push_back(&N);
  });
  return Reads;
}

void WarpIntrinsics::widenMask(const Node &Mask) {
  const Node *Written = &Mask;
  while (Written->Kind == NodeKind::Cast && Written->IsImplicit)
    Written = (*Written)[0];
  std::optional<int64_t> Bits = Evaluator.evaluate(*Written).Number.constant();
  if (Bits != -1 && Bits != 0xffffffff && !isFullMask(Mask))
    return Context.reject(Mask, "this mask is not known to name all lanes");
  if (Context.Now.Known.Control.Varies && !Context.Now.IsDead)
    Context.Proof.MaskOfAbsentLanes = Mask.Site;
  if (isWideMask(Mask) && (Bits == -1 || Written->Of->Size != 8))
    return;
  if (Written->Spelled)
    Context.Proof.Repairs.insert({WidthRepair::FullMask, Written->Spelled});
  else
    Context.reject(Mask, "this mask is pieced together by macros");
}

/// A ballot may be counted or tested, directly or through one variable.
void WarpIntrinsics::widenBallot(const Node &Ballot) {
  std::vector<const Node *> Uses = {&Ballot};
  const Node &Holder = *withCasts(Ballot).Parent;
  if (Holder.Kind == NodeKind::Declare && Holder.Var->TypeRange &&
      Holder.Parent->Children.size() == 1 &&
      (&withCasts(Ballot) == &Ballot || withCasts(Ballot).IsImplicit)) {
    const Variable &V = *Holder.Var;
    Uses = readsOf(V, Caller.innermost().Body);
    StringRef Type = Code.text(V.TypeRange);
    if (V.Of->Size != 8 && Type != "auto" && !Type.ends_with("lane_mask"))
      Context.Proof.Repairs.insert({WidthRepair::MaskType, V.TypeRange});
  }
  for (const Node *Use : Uses) {
    const Node &Whole = withCasts(*Use), &User = *Whole.Parent;
    bool IsCast = &Whole != Use && (!Whole.IsImplicit || Whole[0] != Use);
    bool IsTested =
        Whole.Of->Kind == TypeKind::Bool ||
        ((User.Op == Operator::Equal || User.Op == Operator::NotEqual) &&
         User[1]->IsConstant && User[1]->Value == 0);
    if (IsCast ||
        (!IsTested && User.Name != "__popc" && User.Name != "__popcll"))
      Context.reject(*Use,
                     "this ballot is used for more than a count or a test");
    else if (User.Name == "__popc")
      Context.Proof.Repairs.insert({WidthRepair::MaskCount, User.NameRange});
  }
}

Value WarpIntrinsics::shuffle(const Node &N, ArrayRef<const Node *> Operands) {
  Value Own = Evaluator.data(*Operands[0]);
  Polynomial Source = Evaluator.evaluate(*Operands[1]).Number;
  if (Operands.size() > 2 && !withoutCasts(*Operands[2]).IsImplicit &&
      Evaluator.evaluate(*Operands[2]).Number != Algebra.Width)
    Context.reject(*Operands[2], "this shuffle has a width of its own");
  Intrinsic::Operation Reads = intrinsicNamed(N.Name).Does;
  bool IsBroadcast = Reads == Intrinsic::Operation::Pick;
  if (IsBroadcast && Source == 0 &&
      (!Own.Varies || (Own.Across == Team::None && !Own.IsSlot))) {
    Own.Varies = false;
    Own.OnlyFirst &= ~ByLane;
    Own.Ranks &= ~ByLane;
    return Values.fresh(Own);
  }
  if (IsBroadcast || Reads == Intrinsic::Operation::Up ||
      Source != Algebra.TreeStep || !isCombined(N, *Operands[0]))
    Context.reject(
        N, "this shuffle is no step of a reduction over `warpSize` lanes");
  else
    Reduced = Reducer.combine(Own, reductionAround(N), N);
  if (Reduced && Reads == Intrinsic::Operation::Down)
    Reduced->OnlyFirst |= ByLane;
  if (N.Of->Kind != TypeKind::Integer && N.Parent &&
      is_contained({Operator::Add, Operator::Mul}, withCasts(N).Parent->Op))
    Context.Proof.Rounding = N.NameRange;
  return Values.fresh(Own);
}

Value WarpIntrinsics::warpCall(const Node &N) {
  Context.Proof.Sites.insert(N.NameRange);
  if (!N.NameRange)
    Context.reject(N, "this intrinsic's name is pasted together");
  ArrayRef<const Node *> Operands = N.arguments();
  if (const Node *Mask = maskOf(N)) {
    widenMask(*Mask);
    Operands = Operands.drop_front();
  }
  const Intrinsic &Called = intrinsicNamed(N.Name);
  if (Called.Is == Primitive::WarpBarrier) {
    if (Context.Sharing.LanesTakeTurns)
      Context.reject(
          N, "the lanes may pass data from one turn's items to the next's");
    return Values.fresh();
  }
  if (Context.Now.Known.Control.Varies)
    Context.reject(N, "some lanes of a 64-lane wavefront may not get here");
  if (Called.Is == Primitive::Shuffle && Operands.size() >= 2)
    return shuffle(N, Operands);
  bool IsBallot = Called.Does == Intrinsic::Operation::Ballot;
  if (Operands.size() != 1 ||
      (!IsBallot && Called.Does != Intrinsic::Operation::Any &&
       Called.Does != Intrinsic::Operation::All)) {
    Context.reject(N, "'" + N.Name + "' is always ported for 32 lanes");
    return Values.fresh();
  }
  Value Votes = Evaluator.data(*Operands[0]);
  if (IsBallot) {
    widenBallot(N);
    Reducer.checkReduction(Votes, BySum, N);
  }
  if (Votes.IsPartial)
    Context.reject(N,
                   "this vote depends on how the work is shared among lanes");
  return Reducer.combine(Votes, IsBallot ? BySum | ByOr : reductionOf(N.Name),
                         N);
}

} // namespace wavelift::width
