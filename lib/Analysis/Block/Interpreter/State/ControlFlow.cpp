// Both arms of an undecided branch run, each on a copy of the variables:
//
//   if (n > 8) s[t] = 1; else x = s[0];   // uniform: the arms exclude each
//   other if (t < 8) s[t] = 1; else x = s[0];   // divergent: both happen, and
//   race
//
// So each arm of a uniform branch gets its own copy of the open accesses, while
// those of a divergent branch's first arm stay open in its second.

#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

ControlFlow::ControlFlow(Interpreter &All)
    : Code(All.Run.Code), Setting(All.Run.Setting), Threads(All.Run.Threads),
      Run(All.Run), BestArrival(Setting.Root->IsKernel ||
                                        reachesBarrier(Code, Setting.Root->Body)
                                    ? Arrival::Block
                                    : Arrival::Some) {}

PathMark ControlFlow::mark() const { return {Now.Active, Parting}; }

void ControlFlow::reconverge(const PathMark &Start) {
  if (same(Start.Active, Now.Active) ||
      (!Now.isDead() && Now.Active->isUniform() && Arms.empty()))
    Parting = Now.Active->isUniform() ? nullptr : Start.Parting;
}

void ControlFlow::exitKernel() {
  Alive = without(Alive, Now.Active);
  Judged.Active = nullptr;
  MayHaveExited |= lanesOf(Now.Active, Threads);
}

void ControlFlow::passBarrier() {
  Now.Open.clear();
  MaybeSkippedTo.clear();
}

void ControlFlow::inCall(Action Body) {
  size_t Before = MaybeSkippedTo.size();
  Body();
  MaybeSkippedTo.truncate(std::min(Before, MaybeSkippedTo.size()));
}

void ControlFlow::inLoop(const Node &Loop, Action Body) {
  SaveAndRestore Counting(MaybeDivergent);
  Body();
  erase(MaybeSkippedTo, &Loop);
}

void ControlFlow::jump(State &To) {
  if (Now.isDead())
    return;
  if (!Arms.empty())
    Escapes.push_back({Arms.back().Branch, Arms.back().IsElse, &To});
  join(To, Now);
  Now.Active = known(0);
}

void ControlFlow::enterCase(size_t Depth, const Value &Selector) {
  if (Arms.size() > Depth)
    Arms.back().IsElse = true;
  Arms.push_back(
      {++BranchCount, false, truth(opaque(Run.newSeed(), Selector))});
}

void ControlFlow::arrive(State &Target) {
  erase_if(Escapes, [&](const Escape &Each) { return Each.Target == &Target; });
  join(Now, std::exchange(Target, {}));
}

/// The truth value, but known in the threads whose branches have tested it.
static Value settledBy(const ArmPath &Arms, Value Truth) {
  for (const Arm &Each : Arms) {
    const ValueData &Tested = *Each.Condition;
    if (Truth->Stride == 0 || Tested.Stride == 0 || Truth->isUniform())
      continue;
    Draft Settled = new ValueData(*Truth);
    for (auto [Lane, Holds] : enumerate(Settled->Lanes))
      if (!Holds.isKnown() && Holds == Tested[Lane])
        Holds = {0, !Each.IsElse};
      else if (!Holds.isKnown() && Holds.Unknown == -Tested[Lane].Unknown)
        Holds = {0, Each.IsElse};
    Truth = finish(std::move(Settled));
  }
  return Truth;
}

/// The truth of a condition, in the light of what the path assumes.
Value ControlFlow::test(const Node &Control, const Value &Condition) {
  Value ForAll = truth(Condition);
  Value Truth = settledBy(Arms, ForAll);
  std::optional<Term> Common = commonTerm(Truth, Now.Active);
  if (!Control.isExpression()) {
    StatementFacts &Facts = Run.Result.Facts.Statements[&Control];
    Facts.Diverges |= !Common;
    Facts.DivergesForAll |= !ForAll->isUniform();
    PolledTests += (Truth->Origins & Polled) != 0;
  }
  for (const Term &Each : Truth->Lanes)
    Tested += Each.Unknown;
  if (Common && is_contained(Now.Known, *Common))
    return known(1);
  return Common && contradicts(Now.Known, *Common) ? known(0) : Truth;
}

/// Whether threads that agree on a condition here might not in a block of
/// another shape, or if they read a polled value at different times. An author
/// who has put a barrier under it says that they do.
bool ControlFlow::mayDiverge(const Node &Control, const Value &Truth) {
  uint8_t Suspect = Polled | (Setting.ShapeIsGuess ? FromThreadIndex : 0);
  if (Control.isExpression() || !(Truth->Origins & Suspect) ||
      Run.waits(Control))
    return false;
  SmallVector<const Node *> Targets;
  if (Control.Kind == NodeKind::If && commonTerm(Truth, Now.Active))
    for (const Node *Jump : jumpsOutOf(Control))
      Targets.push_back(targetOf(*Jump));
  if ((Truth->Origins & Suspect) == Polled &&
      any_of(Targets, [&](auto *To) { return isLoop(*To) && Run.waits(*To); }))
    return false;
  StatementFacts &Facts = Run.Result.Facts.Statements[&Control];
  Facts.Diverges = Facts.DivergesForAll = true;
  for (const Node *To : Targets)
    if (!is_contained(MaybeSkippedTo, To))
      MaybeSkippedTo.push_back(To);
  return true;
}

void ControlFlow::branch(const Node &Control, const Value &Condition,
                         Action Then, Action Else) {
  if (isStopped())
    return;
  Value Truth = test(Control, Condition);
  std::optional<Term> Common = commonTerm(Truth, Now.Active);
  SaveAndRestore Counting(MaybeDivergent,
                          MaybeDivergent + mayDiverge(Control, Truth));
  if (Common && Common->isKnown())
    return Common->Offset ? Then() : Else();

  Run.charge(8 * Now.Slots.size() + 4 * Truth->Lanes.size());
  State Other{onlyIf(Now.Active, negation(Truth)), Now.Slots, Now.Known};
  Now.Active = onlyIf(Now.Active, Truth);
  if (Common) {
    Run.charge(64 * Now.Open.size());
    Other.Open = Now.Open;
    Now.Known.push_back(*Common);
    Other.Known.push_back({-Common->Unknown, 1 - Common->Offset});
    Then();
    std::swap(Now, Other);
    Else();
    join(Other, std::move(Now), Truth);
    Now = std::move(Other);
    return;
  }
  if (!Parting)
    Parting = &Control;
  Run.Progress.fork(Control, Truth);
  Arms.push_back({++BranchCount, false, Truth});
  Then();
  std::swap(Now, Other);
  Now.Open = std::exchange(Other.Open, {});
  Arms.back().IsElse = true;
  Else();
  Arms.pop_back();
  OpenAccesses Open = std::exchange(Now.Open, {});
  join(Other, std::move(Now), Truth);
  Now = std::move(Other);
  Now.Open = std::move(Open);
}

/// Which of two joining paths each thread came by.
static Value cameBy(const Value &First, const Value &Second,
                    const Value &Hint) {
  unsigned Count = std::max(First->Lanes.size(), Second->Lanes.size());
  if (Hint)
    Count = std::max<unsigned>(Count, Hint->Lanes.size());
  Value Came = generate(Count, Hint ? Hint->Origins : 0, [&](unsigned Lane) {
    const Term &A = (*First)[Lane];
    const Term &B = (*Second)[Lane];
    if (Hint && A.isZero() == B.isZero())
      return (*Hint)[Lane];
    return A.isZero() || B.isZero() ? Term{0, B.isZero()}
                                    : Term{mix(A.Offset, B.Offset), 0};
  });
  return Hint && Came->Lanes == Hint->Lanes ? Hint : Came;
}

void ControlFlow::join(State &Into, State From, Value IsInto) {
  if (From.isDead())
    return;
  if (Into.isDead()) {
    Into = std::move(From);
    return;
  }
  IsInto = cameBy(Into.Active, From.Active, IsInto);
  Into.Slots.resize(std::min(Into.Slots.size(), From.Slots.size()));
  for (auto [Mine, Theirs] : zip(Into.Slots, From.Slots)) {
    if (Mine == Theirs)
      continue;
    Mine = Mine && Theirs ? select(IsInto, Mine, Theirs) : nullptr;
    Run.charge(Mine ? (1 + Mine->Fields.size()) * (IsInto->Lanes.size() + 32)
                    : 0);
  }
  Into.Active = unite(Into.Active, From.Active);

  Assumptions OnlyInto = Into.Known;
  erase_if(Into.Known, [&](Term T) { return !is_contained(From.Known, T); });
  auto IsCommon = [&](Term T) { return is_contained(Into.Known, T); };
  erase_if(OnlyInto, IsCommon);
  erase_if(From.Known, IsCommon);
  Run.charge(64 * From.Open.size());
  joinAccesses(Into.Open, OnlyInto, std::move(From.Open), From.Known);
}

void ControlFlow::leaveLoopUnless(const Node &Loop, const Value &Condition,
                                  State &Left) {
  Value Truth = test(Loop, Condition);
  MaybeDivergent += mayDiverge(Loop, Truth);
  std::optional<Term> Common = commonTerm(Truth, Now.Active);
  if (Common && Common->isKnown()) {
    if (!Common->Offset)
      join(Left, std::exchange(Now, {}));
    return;
  }
  State Leaving = Now;
  Leaving.Active = onlyIf(Now.Active, negation(Truth));
  Now.Active = onlyIf(Now.Active, Truth);
  if (Common) {
    Now.Known.push_back(*Common);
    Leaving.Known.push_back({-Common->Unknown, 1 - Common->Offset});
  } else if (!Parting) {
    Parting = &Loop;
  }
  join(Left, std::move(Leaving));
}

bool ControlFlow::areWarpsWhole() const {
  const ValueData &Active = *Now.Active;
  std::optional<unsigned> Leader;
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    if (Lane % Setting.WarpSize == 0)
      Leader.reset();
    if (Active[Lane].isZero() && MayHaveExited[Lane])
      continue;
    if (!Leader)
      Leader = Lane;
    else if (Active[Lane] != Active[*Leader] &&
             !inProportion(Active[Lane], (*Alive)[Lane], Active[*Leader],
                           (*Alive)[*Leader]))
      return false;
  }
  return true;
}

Arrival ControlFlow::arrival() {
  Arrival Best = BestArrival;
  if (MaybeDivergent != 0 || !MaybeSkippedTo.empty())
    Best =
        std::max(Best, Setting.Root->IsKernel ? Arrival::Warps : Arrival::Some);
  if (Now.Active->isUniform())
    return Best;
  if (Judged.Active != Now.Active)
    Judged = {Now.Active, areWarpsWhole()};
  return std::max(Best, Judged.AreWhole ? Arrival::Warps : Arrival::Some);
}

void ControlFlow::pass(const Node &Statement, Point::Side Side) {
  if (isStopped())
    return;
  Arrival &Worst = Run.Result.Facts.Statements[&Statement].Arrives[Side];
  if (Worst != Arrival::Some)
    Worst = std::max(Worst, arrival());
  Run.Races.pass({&Statement, Side}, Now.Active, Now.Open);
}

} // namespace wavelift::lockstep
