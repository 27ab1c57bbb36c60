// Calls of helpers, of atomics and of the warp intrinsics.

#include "WidthProof.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {
namespace {

/// Whether a call is to what is always ported for 32-lane warps, or could be.
bool isPinnedLibrary(StringRef Name) {
  if (Name.consume_front("cooperative_groups::"))
    return !is_contained({"this_thread_block", "thread_block::sync"}, Name);
  return Name.starts_with("__lane") ||
         (Name.contains("::") && !Name.starts_with("std::") &&
          !Name.starts_with("__")) ||
         Name.starts_with("__builtin_amdgcn") || Name.starts_with("__pipeline");
}

bool isSameText(const Node &A, const Node &B) {
  return dump(withoutCasts(A)) == dump(withoutCasts(B));
}

/// Whether the shuffle is in `x += shuffle(x)` or `x = max(x, shuffle(x))`, or
/// the like with another operator whose operands may come in any order.
bool isCombined(const Node &Shuffle, const Node &Own) {
  const Node &Other = withCasts(Shuffle), &User = *Other.Parent;
  bool IsOperator = is_contained({Operator::Add, Operator::Mul, Operator::And,
                                  Operator::Or, Operator::Xor},
                                 User.Op);
  if (User.Kind == NodeKind::Assign)
    return IsOperator && isSameText(*User[0], Own);
  bool IsExtreme = User.Kind == NodeKind::Call && !User.Callee &&
                   !User.Name.starts_with("atomic") &&
                   (foldOf(User.Name) & (ByMin | ByMax));
  const Node *Store = withCasts(User).Parent;
  return (IsOperator || IsExtreme) && Store->Kind == NodeKind::Assign &&
         Store->Op == Operator::None && isSameText(*(*Store)[0], Own) &&
         any_of(User.Children, [&](const Node *Operand) {
           return Operand && isSameText(*Operand, Own);
         });
}

unsigned foldAround(const Node &Shuffle) {
  const Node &User = *withCasts(Shuffle).Parent;
  return User.Kind == NodeKind::Call ? foldOf(User.Name) : foldOf(User.Op);
}

std::vector<const Node *> readsOf(const Variable &V, const Node *Root) {
  std::vector<const Node *> Reads;
  forEachNode(Root, [&](const Node &N) {
    if (N.Kind == NodeKind::VariableRef && N.Var == &V)
      Reads.push_back(&N);
  });
  return Reads;
}

} // namespace

bool isWarpCall(const Node &N) {
  return N.Kind == NodeKind::Call && !N.Callee && N.Name.starts_with("__") &&
         is_contained(warpIntrinsics(), N.Name);
}

const Node *maskOf(const Node &Call) {
  bool TakesMask = Call.Name.ends_with("_sync") || Call.Name == "__syncwarp";
  return TakesMask && !Call.arguments().empty() ? Call.arguments().front()
                                                : nullptr;
}

bool isFullMask(const Node &Mask) {
  const Node &Written = withoutCasts(Mask);
  return Written.IsConstant &&
         (Written.Value == -1 || Written.Value == 0xffffffff);
}

bool isWideMask(const Node &Mask) {
  if (Mask.Kind == NodeKind::Cast && Mask.IsImplicit)
    return isWideMask(*Mask[0]);
  // To nvcc, the support header's mask has 32 bits.
  if (const Variable *V = Mask.Var; V && V->Class == Storage::Global)
    if (V->Where ? V->Init && V->Init->Var && isWideMask(*V->Init)
                 : V->Name == "full_mask")
      return true;
  return Mask.Of->Size == 8;
}

void WidthProver::widenMask(const Node &Mask) {
  const Node *Written = &Mask;
  while (Written->Kind == NodeKind::Cast && Written->IsImplicit)
    Written = (*Written)[0];
  std::optional<int64_t> Bits = evaluate(*Written).Number.constant();
  if (Bits != -1 && Bits != 0xffffffff && !isFullMask(Mask))
    return doubt(Mask, "this mask is not known to name all lanes");
  if (Now.Known.Control.Varies && !Now.IsDead)
    Proof.MaskOfAbsentLanes = Mask.Site;
  if (isWideMask(Mask) && (Bits == -1 || Written->Of->Size != 8))
    return;
  if (Written->Spelled)
    Proof.Repairs.insert({WidthRepair::FullMask, Written->Spelled});
  else
    doubt(Mask, "this mask is pieced together by macros");
}

/// A ballot may be counted or tested, directly or through one variable.
void WidthProver::widenBallot(const Node &Ballot) {
  std::vector<const Node *> Uses = {&Ballot};
  const Node &Holder = *withCasts(Ballot).Parent;
  if (Holder.Kind == NodeKind::Declare && Holder.Var->TypeRange &&
      Holder.Parent->Children.size() == 1 &&
      (&withCasts(Ballot) == &Ballot || withCasts(Ballot).IsImplicit)) {
    const Variable &V = *Holder.Var;
    Uses = readsOf(V, Stack.back()->Body);
    StringRef Type = Code.text(V.TypeRange);
    if (V.Of->Size != 8 && Type != "auto" && !Type.ends_with("lane_mask"))
      Proof.Repairs.insert({WidthRepair::MaskType, V.TypeRange});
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
      doubt(*Use, "this ballot is used for more than a count or a test");
    else if (User.Name == "__popc")
      Proof.Repairs.insert({WidthRepair::MaskCount, User.NameRange});
  }
}

WidthProver::Value WidthProver::shuffle(const Node &N,
                                        ArrayRef<const Node *> Operands) {
  Value Own = data(*Operands[0]);
  Polynomial Source = evaluate(*Operands[1]).Number;
  if (Operands.size() > 2 && !withoutCasts(*Operands[2]).IsImplicit &&
      evaluate(*Operands[2]).Number != Algebra.Width)
    doubt(*Operands[2], "this shuffle has a width of its own");
  bool IsBroadcast = N.Name == "__shfl" || N.Name == "__shfl_sync";
  if (IsBroadcast && Source == 0 &&
      (!Own.Varies || (Own.Across == Team::None && !Own.IsSlot))) {
    Own.Varies = false;
    Own.OnlyFirst &= ~ByLane;
    Own.Ranks &= ~ByLane;
    return fresh(Own);
  }
  if (IsBroadcast || N.Name.contains("_up") || Source != Algebra.TreeStep ||
      !isCombined(N, *Operands[0]))
    doubt(N, "this shuffle is no step of a reduction over `warpSize` lanes");
  else
    Reduced = combine(Own, foldAround(N), N);
  if (Reduced && N.Name.contains("_down"))
    Reduced->OnlyFirst |= ByLane;
  if (N.Of->Kind != TypeKind::Integer && N.Parent &&
      is_contained({Operator::Add, Operator::Mul}, withCasts(N).Parent->Op))
    Proof.Rounding = N.NameRange;
  return fresh(Own);
}

WidthProver::Value WidthProver::warpCall(const Node &N) {
  Proof.Sites.insert(N.NameRange);
  if (!N.NameRange)
    doubt(N, "this intrinsic's name is pasted together");
  ArrayRef<const Node *> Operands = N.arguments();
  if (const Node *Mask = maskOf(N)) {
    widenMask(*Mask);
    Operands = Operands.drop_front();
  }
  if (N.Name == "__syncwarp") {
    if (LanesTakeTurns)
      doubt(N, "the lanes may pass data from one turn's items to the next's");
    return fresh();
  }
  if (Now.Known.Control.Varies)
    doubt(N, "some lanes of a 64-lane wavefront may not get here");
  if (N.Name.starts_with("__shfl") && Operands.size() >= 2)
    return shuffle(N, Operands);
  bool IsBallot = N.Name.starts_with("__ballot");
  if (Operands.size() != 1 || (!IsBallot && !N.Name.starts_with("__any") &&
                               !N.Name.starts_with("__all"))) {
    doubt(N, "'" + N.Name + "' is always ported for 32 lanes");
    return fresh();
  }
  Value Votes = data(*Operands[0]);
  if (IsBallot) {
    widenBallot(N);
    checkFold(Votes, BySum, N);
  }
  if (Votes.IsPartial)
    doubt(N, "this vote depends on how the work is shared among lanes");
  return combine(Votes, IsBallot ? BySum | ByOr : foldOf(N.Name), N);
}

WidthProver::Value WidthProver::inlined(const Node &N, const Function &F) {
  if (N[0] && data(*N[0]).IsPartial)
    doubt(N, "this object holds a partial result");
  std::vector<Value> Arguments;
  for (auto [Parameter, Argument] : zip(F.Parameters, N.arguments())) {
    bool IsReference = Parameter->Of->Kind == TypeKind::Reference;
    Arguments.push_back(IsReference ? address(*Argument) : evaluate(*Argument));
    // A method could keep it in its object, which is not followed.
    if (F.IsMethod && settle(Arguments.back(), *Argument).Varies)
      doubt(N, "this method is not followed");
  }
  for (auto [Parameter, Argument] : zip(F.Parameters, Arguments))
    Now.Variables[Parameter] = Argument;
  Path Before = Now.Known;
  bool WasDead = Now.IsDead;
  Exit End{.Striding = Striding};
  {
    SaveAndRestore<Exit *> Inside(Returns, &End), NoBreak(Breaks, nullptr),
        NoContinue(Continues, nullptr);
    Stack.push_back(&F);
    execute(F.Body);
    Stack.pop_back();
  }
  Now = join(std::move(Now), End.Joined);
  Now.Known = std::move(Before);
  Now.IsDead = WasDead;
  return End.Result.value_or(fresh());
}

WidthProver::Value WidthProver::call(const Node &N) {
  if (isWarpCall(N))
    return warpCall(N);
  const Function *F = Code.definitionOf(N.Callee);
  if (F && !F->IsVirtual && !is_contained(Stack, F) && Stack.size() < 32)
    return inlined(N, *F);
  if (N.Callee || N.Name.empty())
    doubt(N, "this call is not followed");
  else if (isPinnedLibrary(N.Name))
    doubt(N, "'" + N.Name + "' is always ported for 32 lanes");
  else if (N.Name.contains_insensitive("atomic") && !N.arguments().empty())
    return atomic(N);
  Value All = fresh();
  SmallVector<Value> Operands;
  SmallVector<std::pair<Value, const Node *>> Pointers;
  for (const Node *Operand : N.Children) {
    if (!Operand)
      continue;
    Value Each = Operands.emplace_back(data(*Operand));
    All.absorb(Each);
    if (Operand->Of->Element && Operand->Kind != NodeKind::Literal) {
      All.absorb(load(Each, *Operand));
      if (!Operand->Of->Element->IsConst && !N.Name.starts_with("__ld"))
        Pointers.emplace_back(Each, Operand);
    }
  }
  applyTo(All, N, Operands);
  for (const auto &[Pointer, Where] : Pointers)
    store(Pointer, All, *Where);
  if (N.Name.starts_with("__syncthreads_") || N.Name == "printf")
    doubt(N, "what '" + N.Name + "' does depends on the number of threads");
  return All;
}

} // namespace wavelift
