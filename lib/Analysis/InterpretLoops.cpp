// Loops.
//
// A loop whose test is known runs as written, up to a limit. One whose test is
// unknown runs twice, which brings its end up against its start. A loop that is
// cut short then runs once more, with unknowns in the variables that it
// changes, for the code and the divergence that only later trips meet.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

/// The work after which loops make as few trips as they can.
static constexpr uint64_t Hurry = 30'000'000;

struct Interpreter::LoopRun {
  const Node &Loop;
  uint64_t WorkBefore = 0;
  uint64_t EventsBefore = 0;
  size_t ConflictsBefore = 0;
  Exits Out;
  unsigned Trips = 0;
  /// The trips at which threads may or may not have left.
  unsigned UnsureTrips = 0;
  /// How many trips have passed a barrier, and the number of the last.
  unsigned WaitingTrips = 0;
  unsigned LastWaitingTrip = 0;
  bool TestIsKnown = true;
  /// The variables before each of the last two trips, oldest first.
  std::array<std::vector<Value>, 2> History;
  /// The hash of the unknown conditions in the last trip and the one before.
  std::array<uint64_t, 2> Tested{};
  ProgressFinder::Mark LastTrip;
};

/// A part of a range-for loop's iteration; null for any other loop.
static const Node *partOf(const Node &Loop, Iteration::Part Which) {
  return Loop.Kind == NodeKind::RangeFor && Loop[2] ? (*Loop[2])[Which]
                                                    : nullptr;
}

static const Node *testOf(const Node &Loop) {
  return Loop.Kind == NodeKind::RangeFor ? partOf(Loop, Iteration::Test)
                                         : conditionOf(Loop);
}

static const Node *stepOf(const Node &Loop) {
  return Loop.Kind == NodeKind::For ? Loop[2] : partOf(Loop, Iteration::Step);
}

void Interpreter::leaveUnless(LoopRun &Run, const Node *Condition) {
  if (isStopped() || (!Condition && Run.Loop.Kind != NodeKind::RangeFor))
    return;
  Value Raw = Condition ? evaluate(Condition) : unknown(++Seeds);
  if (const Type *Of = Condition ? nullptr : Run.Loop[1]->Of;
      isKind(Of, TypeKind::Array) && Of->Size != 0 && LaterTrip == 0)
    Raw = known(Run.Trips * sizeOf(Of->Element) < Of->Size);
  Value Truth = test(Run.Loop, Raw);
  Doubts += isDoubtful(Run.Loop, Truth);
  std::optional<Term> Common = commonTerm(Truth, Now.Reach);
  Run.TestIsKnown = Raw->Stride == 0;
  if (Common && Common->isKnown()) {
    if (!Common->Offset)
      join(Run.Out.Broken, std::exchange(Now, {}));
    return;
  }
  State Leaving = Now;
  Leaving.Reach = onlyIf(Now.Reach, negation(Truth));
  Now.Reach = onlyIf(Now.Reach, Truth);
  if (Common) {
    Now.Known.push_back(*Common);
    Leaving.Known.push_back({-Common->Unknown, 1 - Common->Offset});
    // Code that counts on a loop's barrier takes it that the loop runs.
    if (Run.Trips == 0 && reachesBarrier(Code, &Run.Loop))
      Leaving.Open.clear();
  } else if (!Parting) {
    Parting = &Run.Loop;
  }
  join(Run.Out.Broken, std::move(Leaving));
}

void Interpreter::bindElement(LoopRun &Run) {
  const Node &Declare = *Run.Loop[0];
  const Node &Sequence = *Run.Loop[1];
  bool IsAlias = isKind(Declare.Var->Of, TypeKind::Reference);
  if (const Node *Own = partOf(Run.Loop, Iteration::Element)) {
    Value Element = IsAlias ? addressOf(*Own) : evaluate(Own);
    slot(slotFor(Declare.Var)) = Element;
    return;
  }
  const Type *Of = typeOf(Sequence)->Element;
  if (!Of)
    Of = IsAlias ? Declare.Var->Of->Element : Declare.Var->Of;
  // A braced list has no object of its own.
  Value Start = Sequence.Kind == NodeKind::InitList ? addressOf(Sequence)
                                                    : startOf(Sequence);
  Value Element = advance(Start, known(Run.Trips), sizeOf(Of));
  if (!IsAlias)
    Element = load(Declare, Element, Of);
  slot(slotFor(Declare.Var)) = Element;
}

void Interpreter::runTrip(LoopRun &Run) {
  const Node &Loop = Run.Loop;
  Value Entered = Now.Reach;
  uint64_t TestedBefore = Tested;
  Run.LastTrip = Progress.mark();
  Races.startTrip();
  uint64_t BarriersBefore = Barriers;
  SaveAndRestore Unsure(InUnsureTrip, Run.UnsureTrips != 0);
  if (Loop.Kind != NodeKind::DoWhile)
    leaveUnless(Run, testOf(Loop));
  if (Loop.Kind == NodeKind::RangeFor && !isStopped())
    bindElement(Run);
  SaveAndRestore InTrip(Certain, Now.Reach);
  execute(bodyOf(Loop));
  join(Now, std::exchange(Run.Out.Continued, {}));
  evaluate(stepOf(Loop));
  if (Loop.Kind == NodeKind::DoWhile)
    leaveUnless(Run, testOf(Loop));

  ++Run.Trips;
  if (Barriers != BarriersBefore) {
    ++Run.WaitingTrips;
    Run.LastWaitingTrip = Run.Trips;
  }
  Run.Tested = {Tested - TestedBefore, Run.Tested[0]};
  bool IsSure = all_of(Now.Reach->Lanes,
                       [](const Term &Each) { return Each.Offset <= 1; });
  if (!Run.TestIsKnown ||
      (!IsSure && !same(Entered, Now.Reach) && Run.Tested[0] != 0))
    ++Run.UnsureTrips;
}

bool Interpreter::hasRunEnough(const LoopRun &Run) const {
  constexpr unsigned MaxTrips = 70;
  // Enough for a tree over a whole block.
  constexpr unsigned MaxUnsureTrips = 11;
  constexpr uint64_t QuietWork = 40'000;
  constexpr uint64_t BusyWork = 1'000'000;
  if (Run.Trips < 2)
    return false;
  if (Run.UnsureTrips != 0 && Run.Trips == 2 &&
      !Progress.pollsSince(Run.LastTrip).empty())
    return false;
  bool IsBusy = Events != Run.EventsBefore;
  const Node *Condition = testOf(Run.Loop);
  bool MayEnd = Condition && !Condition->IsConstant &&
                (Run.TestIsKnown || Condition->Op == Operator::LogicalAnd);
  // A loop that halves or doubles soon ends, and its last trips are special.
  const Node *Step = stepOf(Run.Loop);
  if (IsBusy && Step && Run.UnsureTrips == 0 && Run.Trips < MaxUnsureTrips &&
      work() <= Hurry &&
      is_contained({Operator::Mul, Operator::Div, Operator::Shl, Operator::Shr},
                   Step->Op))
    return false;
  // A barrier that only every few trips reach is passed twice too.
  if (Run.WaitingTrips < 2 && work() <= Hurry &&
      (Run.WaitingTrips
           ? Run.Trips < 2 * Run.LastWaitingTrip
           : Run.Trips < MaxUnsureTrips && reachesBarrier(Code, &Run.Loop)))
    return false;
  // Steps that race within warps at first may go on to race across them. Two
  // runs that are to be compared must make the same trips, though.
  if (!Guards && Run.Trips < MaxUnsureTrips && work() <= Hurry &&
      Races.Conflicts.size() > Run.ConflictsBefore &&
      none_of(drop_begin(Races.Conflicts, Run.ConflictsBefore),
              [](const Conflict &Race) { return Race.Among.CrossesWaves; }))
    return false;
  return Run.Trips >= MaxTrips || work() > Hurry ||
         Run.UnsureTrips >= (IsBusy && MayEnd ? MaxUnsureTrips : 2) ||
         work() - Run.WorkBefore > (IsBusy ? BusyWork : QuietWork);
}

/// Whether the loop does the same again until another thread stores something.
bool Interpreter::waitsForOthers(LoopRun &Run) {
  const Node *Condition = testOf(Run.Loop);
  ArrayRef<Signal> Polls = Progress.pollsSince(Run.LastTrip);
  bool Counts = Run.TestIsKnown && Condition && !Condition->IsConstant;
  if (Polls.empty() || Counts || Run.Tested[0] == 0 ||
      Run.Tested[0] != Run.Tested[1])
    return false;
  // A flag in shared memory orders the accesses around it.
  if (any_of(Polls, [&](const Signal &P) { return targetOf(P.Where); })) {
    Races.Conflicts.resize(Run.ConflictsBefore);
    Races.closeEverywhere();
    IsSelfOrdered = true;
  }
  Progress.wait(Run.Loop, Run.LastTrip);
  return true;
}

/// Gives the variables what they would hold so many trips after \p From.
void Interpreter::skipAhead(const LoopRun &Run, ArrayRef<Value> From,
                            int64_t Trips) {
  uint64_t Seed = ++Seeds;
  for (auto [Oldest, Older, Last, Next] :
       zip(Run.History[0], Run.History[1], From, Now.Slots))
    if (Oldest && Older && Last)
      Next = extrapolate(Oldest, Older, Last, Seed, known(Trips));
}

/// After which the test of a counted loop still holds; 0 if it does not tell.
int64_t Interpreter::countRemainingTrips(const LoopRun &Run,
                                         ArrayRef<Value> From) {
  constexpr int64_t MostTrips = 1 << 14;
  int64_t Trips = 0;
  for (int64_t Step = MostTrips; Step != 0; Step /= 2) {
    skipAhead(Run, From, Trips + Step);
    Value Goes = truth(evaluate(testOf(Run.Loop)));
    if (Goes->Stride != 0)
      return 0;
    if (!isNobody(onlyIf(Now.Reach, Goes)))
      Trips += Step;
  }
  return Trips;
}

/// A long counted loop that never waits also makes a few trips spread over the
/// rest, and its last, for the slots that the first trips did not reach.
void Interpreter::runDistantTrips(LoopRun &Run) {
  const Node *Condition = testOf(Run.Loop);
  auto WaitsOrLeaves = [&](const Node &N) {
    Primitive Kind = primitiveOf(Code, N);
    return N.Kind == NodeKind::Asm || N.Kind == NodeKind::Goto ||
           (N.Kind == NodeKind::Return && isWithin(&N, &Run.Loop)) ||
           (Kind != Primitive::None && Kind < Primitive::Shuffle);
  };
  auto Branches = [](const Node &N) { return N.Kind == NodeKind::If; };
  bool MayAccess = Events != Run.EventsBefore ||
                   (!Now.Open.empty() && anyNode(&Run.Loop, Branches));
  if (Guards || LaterTrip != 0 || Run.UnsureTrips != 0 || !Condition ||
      !MayAccess || Run.Loop.Kind == NodeKind::DoWhile || work() > Hurry ||
      !isHarmless(Code, Condition) ||
      anyNodeReached(Code, &Run.Loop, WaitsOrLeaves))
    return;
  const std::vector<Value> From = Now.Slots;
  int64_t Remaining = countRemainingTrips(Run, From);
  constexpr int64_t Count = 5;
  for (int64_t I = 1; I <= Count && Remaining != 0 && !isStopped(); ++I) {
    skipAhead(Run, From, Remaining * I / Count);
    // Only the accesses are kept: the later trip stands for all else.
    Exits Ignored;
    Enclosing.emplace_back(&Run.Loop, &Ignored);
    branch(
        *Condition, evaluate(Condition), [&] { execute(bodyOf(Run.Loop)); },
        [] {});
    Enclosing.pop_back();
    join(Now, std::move(Ignored.Continued));
    join(Now, std::move(Ignored.Broken));
  }
  Now.Slots = From;
}

void Interpreter::runLaterTrip(LoopRun &Run) {
  uint64_t Seed = ++Seeds;
  for (auto [Oldest, Older, Last] :
       zip(Run.History[0], Run.History[1], Now.Slots))
    if (Oldest && Older && Last)
      Last = extrapolate(Oldest, Older, Last, Seed, unknown(Seed));
  SaveAndRestore Later(LaterTrip, Seed);
  size_t Seen = SeenAccesses.size();
  runTrip(Run);
  // Accesses that only later trips make must meet the back edge too.
  if (SeenAccesses.size() != Seen && !isStopped())
    runTrip(Run);
}

void Interpreter::executeLoop(const Node &Loop) {
  if (Loop.Kind == NodeKind::For && Loop[0])
    executeBare(*Loop[0]);
  if (const Node *Range = partOf(Loop, Iteration::Range)) {
    Value Whole = addressOf(*Loop[1]);
    slot(slotFor(Range->Var)) = Whole;
    declare(*partOf(Loop, Iteration::Begin));
    declare(*partOf(Loop, Iteration::End));
  }
  // `do ... while (0)` is only a macro's block.
  const Node *Condition = conditionOf(Loop);
  bool Repeats = !Condition || !Condition->IsConstant || Condition->Value != 0;
  LoopRun Run{Loop, work(), Events, Races.Conflicts.size()};
  SaveAndRestore Doubting(Doubts);
  Enclosing.emplace_back(&Loop, &Run.Out);
  if (Repeats)
    Races.enterLoop();
  while (!isStopped() && !hasRunEnough(Run)) {
    Run.History = {std::move(Run.History[1]), Now.Slots};
    runTrip(Run);
  }
  // The last of the trips only fails the test.
  Result.SkipsBackEdge |=
      Repeats && Run.Trips == 2 && Now.isDead() && Run.WaitingTrips != 0;
  if (!isStopped() && !waitsForOthers(Run)) {
    runDistantTrips(Run);
    runLaterTrip(Run);
  }
  if (Repeats)
    Races.leaveLoop();
  Enclosing.pop_back();
  join(Now, std::move(Run.Out.Broken));
}

} // namespace wavelift::lockstep
