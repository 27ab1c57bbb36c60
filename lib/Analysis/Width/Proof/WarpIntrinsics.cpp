// Accepts a warp intrinsic only as a step of a reduction, a broadcast from lane
// 0, or a vote that is counted or tested, and notes the masks to widen.
//
//   for (int d = warpSize / 2; d > 0; d /= 2) v += __shfl_down_sync(ALL, v, d);
//
// With all lanes there, and a step for each power of two below the width, such
// a tree takes in each lane once: for lane 0 if it shuffles down, and for all
// lanes if it is a butterfly.

#include "Proof.h"
#include "Width/WarpCalls.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift::width {

static const Node &outermostCast(const Node &N) {
  return N.Parent && N.Parent->Kind == NodeKind::Cast ? outermostCast(*N.Parent)
                                                      : N;
}

static bool partsLanes(const Proof &P) {
  return P.Now.Known.Control.Uses[LaneDigit] != Unused ||
         P.Now.Known.Has[LaneDigit] != Path::All;
}

static void widenMask(Proof &P, const Node &Mask) {
  const Node *Written = &Mask;
  while (Written->Kind == NodeKind::Cast && Written->IsImplicit)
    Written = (*Written)[0];
  std::optional<int64_t> Bits = evaluate(P, *Written).Number.constant();
  if (Bits != -1 && Bits != 0xffffffff && !isFullMask(Mask))
    return P.reject(Mask, "this mask is not known to name all lanes");
  if (partsLanes(P) && !P.IsTrial)
    P.Result.MaskOfAbsentLanes = Mask.Site;
  if (isWideMask(Mask) && (Bits == -1 || Written->Of->Size != 8))
    return;
  if (Written->Spelled)
    P.Result.Repairs.insert({WidthRepair::FullMask, Written->Spelled});
  else
    P.reject(Mask, "this mask is pieced together by macros");
}

/// Checks that all lanes make the call, and gives its operands after the mask.
static ArrayRef<const Node *> enterCall(Proof &P, const Node &N) {
  P.Result.Sites.insert(N.NameRange);
  if (!N.NameRange)
    P.reject(N, "this intrinsic's name is pasted together");
  const Node *Mask = maskOf(N);
  if (intrinsicNamed(N.Name).Is == Primitive::WarpBarrier &&
      (!Mask || withoutCasts(Mask)->IsImplicit))
    return {};
  if (Mask)
    widenMask(P, *Mask);
  if (partsLanes(P) || P.Now.Known.Control.Is == Value::Junk)
    P.reject(N, "some lanes of a 64-lane wavefront may not get here");
  // A block of one warp is in step at each such call.
  if (P.Where.Warps == 1)
    passBarrier(P, N);
  ArrayRef<const Node *> Operands = N.arguments().drop_front(Mask ? 1 : 0);
  if (Operands.size() > 2 && !withoutCasts(Operands[2])->IsImplicit &&
      evaluate(P, *Operands[2]).Number != P.Where.Width)
    P.reject(*Operands[2], "this shuffle has a width of its own");
  return Operands;
}

/// A ballot may be counted or tested, directly or through one variable.
static void widenBallot(Proof &P, const Node &Ballot) {
  std::vector<const Node *> Uses = {&Ballot};
  const Node &Converted = outermostCast(Ballot), &Holder = *Converted.Parent;
  if (Holder.Kind == NodeKind::Declare && Holder.Var->TypeRange &&
      Holder.Var->Of->Size >= 4 && Holder.Parent->Children.size() == 1 &&
      (&Converted == &Ballot || Converted.IsImplicit)) {
    const Variable &Var = *Holder.Var;
    Uses.clear();
    forEachNode(P.Inlining.back()->Body, [&](const Node &N) {
      if (N.Kind == NodeKind::VariableRef && N.Var == &Var)
        Uses.push_back(&N);
    });
    StringRef Type = P.Code.text(Var.TypeRange);
    if (Var.Of->Size != 8 && Type != "auto" && !Type.ends_with("lane_mask"))
      P.Result.Repairs.insert({WidthRepair::MaskType, Var.TypeRange});
  }
  for (const Node *Use : Uses) {
    const Node &Whole = outermostCast(*Use), &User = *Whole.Parent;
    bool IsCast = &Whole != Use && (!Whole.IsImplicit || Whole[0] != Use);
    bool IsTested =
        Whole.Of->Kind == TypeKind::Bool ||
        ((User.Op == Operator::Equal || User.Op == Operator::NotEqual) &&
         User[1]->IsConstant && User[1]->Value == 0);
    if (IsCast ||
        (!IsTested && User.Name != "__popc" && User.Name != "__popcll"))
      P.reject(*Use, "this ballot is used for more than a count or a test");
    else if (User.Name == "__popc")
      P.Result.Repairs.insert({WidthRepair::MaskCount, User.NameRange});
  }
}

static Value vote(Proof &P, const Node &N, const Node &Predicate) {
  static constexpr Type Truth{.Kind = TypeKind::Bool, .Size = 1};
  static constexpr Type Count{
      .Kind = TypeKind::Integer, .IsSigned = true, .Size = 4};
  branch(
      P, Predicate, [&] { P.Now.set({}, {1}); }, [&] { P.Now.set({}, {0}); });
  Value Votes = lookUp(P, P.Now, {}, N);
  P.Now.Cells.erase(Cell());
  if (intrinsicNamed(N.Name).Does != Intrinsic::Operation::Ballot) {
    Value Result = reduceLanes(P, Votes, reductionOf(N.Name), N, Truth);
    Result.Of = Result.Of ? &Count : nullptr;
    // As an integer, a true vote is not neutral to a bitwise and.
    return Result.By == Reduction::And ? functionOf(P, Result, N) : Result;
  }
  widenBallot(P, N);
  Value Result = reduceLanes(P, Votes, Reduction::Sum, N, Count);
  Result.IsBallot = Result.Is == Value::Share;
  return Result;
}

Value callWarpIntrinsic(Proof &P, const Node &N) {
  using enum Intrinsic::Operation;
  const Intrinsic &Called = intrinsicNamed(N.Name);
  ArrayRef<const Node *> Operands = enterCall(P, N);
  if (Called.Is == Primitive::WarpBarrier)
    return {};
  if (Operands.size() == 1 && is_contained({Ballot, Any, All}, Called.Does))
    return vote(P, N, *Operands[0]);
  if (Called.Is != Primitive::Shuffle || Operands.size() < 2) {
    P.reject(N, "'" + N.Name + "' is always ported for 32 lanes");
    return {P.Where.unknown()};
  }
  Value Sent = settle(P, evaluate(P, *Operands[0]), N);
  Value Source = settle(P, evaluate(P, *Operands[1]), N);
  if (Called.Does != Pick || Source.constant() != 0 || Sent.Gatherer ||
      Sent.Uses[LaneDigit] > OnlyFirst)
    P.reject(N, "this shuffle is no step of a reduction over `warpSize` lanes");
  if (Called.Does == Pick)
    Sent.Uses[LaneDigit] = Source.Uses[LaneDigit];
  Sent.Number = P.Where.unknown();
  return Sent;
}

/// Whether the step is `x /= 2` or `x >>= 1`, or else their opposites.
static bool scalesByTwo(const Node &Step, bool Down) {
  auto Is = [&](Operator Op, int64_t By) {
    return Step.Op == Op && Step[1]->IsConstant && Step[1]->Value == By;
  };
  return Is(Down ? Operator::Div : Operator::Mul, 2) ||
         Is(Down ? Operator::Shr : Operator::Shl, 1);
}

static bool testsPositive(const Node &Test, const Variable *Var) {
  if (Test.Kind != NodeKind::Binary)
    return withoutCasts(&Test)->Var == Var;
  bool IsStrict = Test.Op == Operator::Greater || Test.Op == Operator::NotEqual;
  return withoutCasts(Test[0])->Var == Var &&
         (IsStrict || Test.Op == Operator::GreaterEqual) &&
         Test[1]->IsConstant && Test[1]->Value == (IsStrict ? 0 : 1);
}

/// The variable that a loop takes through the powers of two below the width.
static const Variable *distanceOf(Proof &P, const Node &Loop) {
  const Node *Test = Loop[1], *Step = Loop[2];
  if (!Test || !Step || Step->Kind != NodeKind::Assign || !(*Step)[0]->Var ||
      (*Step)[0]->Var->Class > Storage::Local)
    return nullptr;
  const Variable *Var = (*Step)[0]->Var;
  Polynomial Start = evaluate(P, *(*Step)[0]).Number;
  bool Halves = Start == P.Where.HalfWidth && scalesByTwo(*Step, true) &&
                testsPositive(*Test, Var);
  bool Doubles = Start == 1 && scalesByTwo(*Step, false) &&
                 Test->Op == Operator::Less &&
                 withoutCasts((*Test)[0])->Var == Var &&
                 evaluate(P, *(*Test)[1]).Number == P.Where.Width;
  return Halves || Doubles ? Var : nullptr;
}

/// For `x += shuffle(x)`, `x = x + shuffle(x)` and `x = max(x, shuffle(x))`,
/// the shuffle and what combines it.
static std::pair<const Node *, Reduction> partsOfStep(const Node &Step) {
  if (Step.Kind != NodeKind::Assign)
    return {};
  const Node &Right = *withoutCasts(Step[1]);
  if (Step.Op != Operator::None)
    return {&Right, reductionOf(Step.Op)};
  bool IsCall = Right.Kind == NodeKind::Call && !Right.Callee &&
                intrinsicNamed(Right.Name).Is == Primitive::None;
  ArrayRef<const Node *> Operands = Right.Children.drop_front(IsCall);
  if (Operands.size() != 2 || !Operands[0])
    return {};
  for (unsigned Own : {0, 1})
    if (isSameText(*Operands[Own], *Step[0]))
      return {withoutCasts(Operands[1 - Own]),
              IsCall ? reductionOf(Right.Name) : reductionOf(Right.Op)};
  return {};
}

static bool isTreeStep(const Node *Step, const Variable *Distance) {
  using enum Intrinsic::Operation;
  auto [Shuffle, By] = partsOfStep(*Step);
  if (!Shuffle || !isWarpCall(*Shuffle) || By == Reduction::None ||
      !is_contained({Down, Butterfly}, intrinsicNamed(Shuffle->Name).Does))
    return false;
  ArrayRef<const Node *> Operands =
      Shuffle->arguments().drop_front(maskOf(*Shuffle) ? 1 : 0);
  auto ChangesValue = [](const Node &N) {
    return N.Kind == NodeKind::Cast && !N.IsImplicit;
  };
  return Operands.size() >= 2 && variableOf((*Step)[0]) &&
         variableOf((*Step)[0])->Class <= Storage::Local &&
         isSameText(*Operands[0], *(*Step)[0]) &&
         !anyNode(Operands[0], ChangesValue) &&
         withoutCasts(Operands[1])->Var == Distance;
}

bool runShuffleTree(Proof &P, const Node &Loop) {
  const Variable *Distance = distanceOf(P, Loop);
  ArrayRef<const Node *> Steps = Loop[3]->Kind == NodeKind::Block
                                     ? Loop[3]->Children
                                     : Loop.Children.take_back();
  if (!Distance ||
      !all_of(Steps, [&](auto *Each) { return isTreeStep(Each, Distance); }))
    return false;
  P.Now.set({Distance},
            junk(P, {}, Loop, "this value would differ at 64 lanes"));
  for (const Node *Step : Steps) {
    auto [Shuffle, By] = partsOfStep(*Step);
    const Node &Own = *(*Step)[0];
    (void)enterCall(P, *Shuffle);
    Value Reduced = reduceLanes(P, evaluate(P, Own), By, *Shuffle, *Own.Of);
    if (intrinsicNamed(Shuffle->Name).Does == Intrinsic::Operation::Down)
      Reduced.Uses[LaneDigit] = OnlyFirst;
    store(P, addressOf(P, Own), Reduced, Own, *Own.Of);
  }
  return true;
}

} // namespace wavelift::width
