// A loop whose test is known runs as written, up to a limit. One whose test is
// unknown runs twice, which brings its end up against its start:
//
//   for (int i = 0; i < n; ++i) {
//     s[t] = in[i];        // in the second trip, this meets
//                          // the read of the first
//     __syncthreads();
//     sum += s[31 - t];
//   }
//
// A loop that is cut short then runs once more, with unknowns in the variables
// that it changes, for the code and the divergence that only later trips meet.
// In a long run, a loop that has been through all that twice makes one trip.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Loops::Loops(Interpreter &All)
    : Code(All.Run.Code), Guards(All.Run.Guards), Run(All.Run), Flow(All.Flow),
      Stack(All.Stack), Shared(All.Shared), Store(All.Store),
      Evaluator(All.Evaluator), Executor(All.Executor), Library(All.Library) {}

/// One execution of a loop.
struct LoopRun {
  const Node &Statement;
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
  /// Where the loop, its last trip and the one before that started.
  ProgressFinder::Mark Start = 0, LastTrip = 0, TripBefore = 0;
  /// Whether the last trip tested a polled value.
  bool TestsPoll = false;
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

static bool isEndless(const Node &Loop) {
  const Node *Test = testOf(Loop);
  return Test ? Test->IsConstant && Test->Value != 0
              : Loop.Kind == NodeKind::For;
}

static const Node *stepOf(const Node &Loop) {
  return Loop.Kind == NodeKind::For ? Loop[2] : partOf(Loop, Iteration::Step);
}

/// Whether it halves or doubles its counter.
static bool isTree(const Node &Loop) {
  return stepOf(Loop) && is_contained({Operator::Mul, Operator::Div,
                                       Operator::Shl, Operator::Shr},
                                      stepOf(Loop)->Op);
}

/// A tree whose size comes from data is as large as the block, unless it has
/// warp code. Without a number, the slots of its levels could not be compared.
void Loops::sampleTreeSize(const Node &Loop) {
  if (anyNodeReached(Code, &Loop, [&](const Node &N) {
        return is_contained(
            {Primitive::WarpBarrier, Primitive::Shuffle, Primitive::WarpVote},
            primitiveOf(Code, N));
      }))
    return;
  auto Sample = [&](const Node &Use) {
    if (!Use.Var || Use.Var->Class > Storage::Local ||
        Use.Kind == NodeKind::Declare ||
        !isKind(Use.Var->Of, TypeKind::Integer) ||
        anyNode(&Loop, [&](const Node &N) {
          return changedBy(N) && changedBy(N)->Var == Use.Var;
        }))
      return;
    Value &Size = Stack.slot(Stack.slotFor(Use.Var));
    if (Size && Size->isUniform() && (Size->Origins & FromMemory))
      Size =
          known(std::min<int64_t>(bit_floor(Run.Setting.Shape[0]), Size->Most));
  };
  forEachNode(Loop[0], Sample);
  forEachNode(testOf(Loop), Sample);
}

void Loops::leaveUnless(LoopRun &Running, const Node *Condition) {
  if (Flow.isStopped() ||
      (!Condition && Running.Statement.Kind != NodeKind::RangeFor))
    return;
  Value Raw =
      Condition ? Evaluator.evaluate(Condition) : unknown(Run.newSeed());
  if (const Type *Of = Condition ? nullptr : Running.Statement[1]->Of;
      isKind(Of, TypeKind::Array) && Of->Size != 0 && Flow.trip().Later == 0)
    Raw = known(Running.Trips * sizeOf(Of->Element) < Of->Size);
  Running.TestIsKnown = Raw->Stride == 0;
  Run.Progress.endTrip();
  Flow.leaveLoopUnless(Running.Statement, Raw, Running.Out.Broken);
}

void Loops::bindElement(LoopRun &Running) {
  const Node &Declare = *Running.Statement[0];
  const Node &Sequence = *Running.Statement[1];
  bool IsAlias = isKind(Declare.Var->Of, TypeKind::Reference);
  if (const Node *Own = partOf(Running.Statement, Iteration::Element)) {
    Value Element =
        IsAlias ? Evaluator.addressOf(*Own) : Evaluator.evaluate(Own);
    Stack.slot(Stack.slotFor(Declare.Var)) = Element;
    return;
  }
  const Type *Of = typeOf(Sequence)->Element;
  if (!Of)
    Of = IsAlias ? Declare.Var->Of->Element : Declare.Var->Of;
  // A braced list has no object of its own.
  Value Start = Sequence.Kind == NodeKind::InitList
                    ? Evaluator.addressOf(Sequence)
                    : Library.startOf(Sequence);
  Value Element = advance(Start, known(Running.Trips), sizeOf(Of));
  if (!IsAlias)
    Element = Store.load(Declare, Element, Of);
  Stack.slot(Stack.slotFor(Declare.Var)) = Element;
}

void Loops::runTrip(LoopRun &Running) {
  const Node &Loop = Running.Statement;
  Value Entered = Flow.now().Active;
  uint64_t TestedBefore = Flow.tested();
  unsigned PollsBefore = Flow.polledTests();
  Running.TripBefore = std::exchange(Running.LastTrip, Run.Progress.mark());
  Run.Races.startTrip();
  if (Running.Trips != 0 && isEndless(Loop))
    Run.Progress.repeat({&Loop, Stack.calls()});
  uint64_t BarriersBefore = Shared.barriers();
  SaveAndRestore Unsure(Flow.trip().IsUnsure, Running.UnsureTrips != 0);
  if (Loop.Kind != NodeKind::DoWhile)
    leaveUnless(Running, testOf(Loop));
  if (Loop.Kind == NodeKind::RangeFor && !Flow.isStopped())
    bindElement(Running);
  SaveAndRestore InTrip(Flow.trip().Entered, Flow.now().Active);
  Executor.execute(bodyOf(Loop));
  Flow.arrive(Running.Out.Continued);
  Evaluator.evaluate(stepOf(Loop));
  if (Loop.Kind == NodeKind::DoWhile)
    leaveUnless(Running, testOf(Loop));

  ++Running.Trips;
  if (Shared.barriers() != BarriersBefore) {
    ++Running.WaitingTrips;
    Running.LastWaitingTrip = Running.Trips;
  }
  Running.TestsPoll = Flow.polledTests() != PollsBefore;
  bool IsSure = all_of(Flow.now().Active->Lanes,
                       [](const Term &Each) { return Each.Offset <= 1; });
  if (!Running.TestIsKnown || (!IsSure && !same(Entered, Flow.now().Active) &&
                               Flow.tested() != TestedBefore))
    ++Running.UnsureTrips;
}

bool Loops::hasRunEnough(const LoopRun &Running) const {
  constexpr unsigned MaxTrips = 70;
  // Enough for a tree over a whole block.
  constexpr unsigned MaxUnsureTrips = 11;
  constexpr uint64_t QuietWork = 40'000;
  constexpr uint64_t BusyWork = 1'000'000;
  if (Running.Trips < 2)
    return false;
  if (Running.UnsureTrips != 0 && Running.Trips == 2 &&
      Run.Progress.hasPolledSince(Running.LastTrip))
    return false;
  bool IsBusy = Shared.events() != Running.EventsBefore;
  const Node *Condition = testOf(Running.Statement);
  bool MayEnd = Condition && !Condition->IsConstant &&
                (Running.TestIsKnown || Condition->Op == Operator::LogicalAnd);
  // A loop that halves or doubles soon ends, and its last trips are special.
  if (IsBusy && isTree(Running.Statement) && Running.UnsureTrips == 0 &&
      Running.Trips < MaxUnsureTrips && !Run.isLong())
    return false;
  // A barrier that only every few trips reach is passed twice too.
  if (Running.WaitingTrips < 2 && !Run.isLong() &&
      (Running.WaitingTrips
           ? Running.Trips < 2 * Running.LastWaitingTrip
           : Running.Trips < MaxUnsureTrips && Run.waits(Running.Statement)))
    return false;
  // Steps that race within warps at first may go on to race across them. Two
  // runs that are to be compared must make the same trips, though.
  if (!Guards && Running.Trips < MaxUnsureTrips && !Run.isLong() &&
      Run.Races.Conflicts.size() > Running.ConflictsBefore &&
      none_of(drop_begin(Run.Races.Conflicts, Running.ConflictsBefore),
              [](const Conflict &Race) { return Race.Among.CrossesWaves; }))
    return false;
  return Running.Trips >= MaxTrips || Run.isLong() ||
         Running.UnsureTrips >= (IsBusy && MayEnd ? MaxUnsureTrips : 2) ||
         Run.work() - Running.WorkBefore > (IsBusy ? BusyWork : QuietWork);
}

/// Whether a counter will end the loop, whatever it polls.
static bool hasCounter(const Node &Loop) {
  auto IsStepped = [&](const Node &Use) {
    return Use.Var && Use.Var->Class <= Storage::Local &&
           anyNode(&Loop, [&](const Node &N) {
             return changedBy(N) && changedBy(N)->Var == Use.Var &&
                    N.Op != Operator::None && N.Op != Operator::Or &&
                    N.Op != Operator::And;
           });
  };
  auto Compares = [&](const Node &N) {
    return N.Op >= Operator::Less && N.Op <= Operator::GreaterEqual &&
           anyNode(&N, IsStepped) && !anyNode(&N, [](const Node &Part) {
             return Part.Kind == NodeKind::Call || Part.Of->IsVolatile;
           });
  };
  return Loop.Kind == NodeKind::RangeFor ||
         anyNode(conditionOf(Loop), Compares) ||
         any_of(jumpsOutOf(*bodyOf(Loop)), [&](const Node *Jump) {
           const Node *If = Jump->Parent->Kind == NodeKind::Block
                                ? Jump->Parent->Parent
                                : Jump->Parent;
           return Jump->Kind != NodeKind::Continue &&
                  If->Kind == NodeKind::If && anyNode((*If)[1], Compares);
         });
}

/// Whether the loop does the same again until another thread stores something.
bool Loops::waitsForOthers(LoopRun &Running) {
  const Node &Loop = Running.Statement;
  if (!Running.TestsPoll)
    return false;
  std::vector<Signal> Polls =
      Run.Progress.repeatedPolls(Running.TripBefore, Running.LastTrip);
  bool TakesLock = any_of(Polls, [](auto &Each) { return Each.TakesLock; });
  // A thread that gives up on a lock after some tries has waited all the same.
  if (Polls.empty() ||
      (hasCounter(Loop) && !(TakesLock && anyNode(&Loop, isJump))))
    return false;
  // A lock, or a flag in shared memory, orders the accesses around it.
  bool CoversShared = TakesLock || any_of(Polls, [&](const Signal &Each) {
                        return Shared.targetOf(Each.Where);
                      });
  std::vector<Conflict> &Found = Run.Races.Conflicts;
  Found.erase(
      std::remove_if(
          Found.begin() + std::min(Running.ConflictsBefore, Found.size()),
          Found.end(),
          [&](const Conflict &Race) { return CoversShared || Race.IsGlobal; }),
      Found.end());
  Shared.trustOwnOrdering(CoversShared && !TakesLock);
  Run.Progress.wait({&Loop, Stack.calls()}, Polls, Running.Start,
                    Running.LastTrip, Flow.escapes());
  return true;
}

/// Gives the variables what they would hold so many trips after \p From.
void Loops::skipAhead(const LoopRun &Running, ArrayRef<Value> From,
                      int64_t Trips) {
  uint64_t Seed = Run.newSeed();
  for (auto [Oldest, Older, Last, Next] :
       zip(Running.History[0], Running.History[1], From, Flow.now().Slots))
    if (Oldest && Older && Last)
      Next = extrapolate(Oldest, Older, Last, Seed, known(Trips));
}

/// After which the test of a counted loop still holds; 0 if it does not tell.
int64_t Loops::countRemainingTrips(const LoopRun &Running,
                                   ArrayRef<Value> From) {
  constexpr int64_t MostTrips = 1 << 14;
  int64_t Trips = 0;
  for (int64_t Step = MostTrips; Step != 0; Step /= 2) {
    skipAhead(Running, From, Trips + Step);
    Value Goes = truth(Evaluator.evaluate(testOf(Running.Statement)));
    if (Goes->Stride != 0)
      return 0;
    if (!isNobody(onlyIf(Flow.now().Active, Goes)))
      Trips += Step;
  }
  return Trips;
}

/// A long counted loop that never waits also makes a few trips spread over the
/// rest, and its last, for the slots that the first trips did not reach.
void Loops::runDistantTrips(LoopRun &Running) {
  const Node *Condition = testOf(Running.Statement);
  auto WaitsOrLeaves = [&](const Node &N) {
    Primitive Kind = primitiveOf(Code, N);
    return N.Kind == NodeKind::Asm || N.Kind == NodeKind::Goto ||
           (N.Kind == NodeKind::Return && isWithin(&N, &Running.Statement)) ||
           (Kind != Primitive::None && Kind < Primitive::Shuffle);
  };
  auto Branches = [](const Node &N) { return N.Kind == NodeKind::If; };
  bool MayAccess =
      Shared.events() != Running.EventsBefore ||
      (!Flow.now().Open.empty() && anyNode(&Running.Statement, Branches));
  if (Guards || Flow.trip().Later != 0 || Running.UnsureTrips != 0 ||
      !Condition || !MayAccess || Running.Statement.Kind == NodeKind::DoWhile ||
      Run.isLong() || !isHarmless(Code, Condition) ||
      anyNodeReached(Code, &Running.Statement, WaitsOrLeaves))
    return;
  const std::vector<Value> From = Flow.now().Slots;
  int64_t Remaining = countRemainingTrips(Running, From);
  constexpr int64_t Count = 5;
  for (int64_t I = 1; I <= Count && Remaining != 0 && !Flow.isStopped(); ++I) {
    skipAhead(Running, From, Remaining * I / Count);
    // Only the accesses are kept: the later trip stands for all else.
    Exits Ignored;
    Executor.enclosing().emplace_back(&Running.Statement, &Ignored);
    Flow.branch(
        *Condition, Evaluator.evaluate(Condition),
        [&] { Executor.execute(bodyOf(Running.Statement)); }, [] {});
    Executor.enclosing().pop_back();
    Flow.arrive(Ignored.Continued);
    Flow.arrive(Ignored.Broken);
  }
  Flow.now().Slots = From;
}

void Loops::runLaterTrip(LoopRun &Running) {
  const Node &Loop = Running.Statement;
  // A barrier that only some trips pass may be missing between two later ones.
  bool MaySkipBarrier =
      Running.WaitingTrips != 0 && anyNode(bodyOf(Loop), [&](const Node &N) {
        return N.Kind == NodeKind::If && Run.waits(N);
      });
  // The later trips follow the next one, and what its test assumes.
  if (Running.WaitingTrips != 0 && Loop.Kind != NodeKind::DoWhile &&
      testOf(Loop) && isHarmless(Code, testOf(Loop)))
    leaveUnless(Running, testOf(Loop));
  if (Flow.isStopped())
    return;
  int64_t MostTrips = ValueData::Unbounded;
  const std::vector<Value> From = Flow.now().Slots;
  if (MaySkipBarrier && Running.UnsureTrips == 0 && testOf(Loop) &&
      isHarmless(Code, testOf(Loop)))
    if (int64_t Remaining = countRemainingTrips(Running, From))
      MostTrips = Remaining - 1;
  Flow.now().Slots = From;
  uint64_t Seed = Run.newSeed();
  Value Trips = within(unknown(Seed), 0, MostTrips);
  for (auto [Oldest, Older, Last] :
       zip(Running.History[0], Running.History[1], Flow.now().Slots))
    if (Oldest && Older && Last)
      Last = extrapolate(Oldest, Older, Last, Seed, Trips);
  SaveAndRestore Later(Flow.trip().Later, Seed);
  size_t Seen = Shared.accessSites();
  runTrip(Running);
  // Accesses that only later trips make must meet the back edge too.
  if ((Shared.accessSites() != Seen || MaySkipBarrier) && !Flow.isStopped())
    runTrip(Running);
  // The loop may go on beyond these trips.
  for (auto [Before, After] : zip(From, Flow.now().Slots))
    if (After && After != Before && After->Most != ValueData::Unbounded)
      After = within(After, -ValueData::Unbounded, ValueData::Unbounded);
}

/// Sums a loop up in one trip. What that changes may be anything afterwards.
void Loops::runOneTrip(LoopRun &Running) {
  const std::vector<Value> From = Flow.now().Slots;
  runTrip(Running);
  uint64_t Seed = Run.newSeed();
  for (auto [Before, After] : zip(From, Flow.now().Slots))
    if (Before && After && Before != After)
      After = extrapolate(Before, Before, After, Seed, unknown(Seed));
}

void Loops::executeLoop(const Node &Loop) {
  if (Run.Setting.IsSampled && Loop.Kind == NodeKind::For && isTree(Loop))
    sampleTreeSize(Loop);
  if (Loop.Kind == NodeKind::For && Loop[0])
    Executor.executeBare(*Loop[0]);
  if (const Node *Range = partOf(Loop, Iteration::Range)) {
    Value Whole = Evaluator.addressOf(*Loop[1]);
    Stack.slot(Stack.slotFor(Range->Var)) = Whole;
    Evaluator.declare(*partOf(Loop, Iteration::Begin));
    Evaluator.declare(*partOf(Loop, Iteration::End));
  }
  // `do ... while (0)` is only a macro's block.
  const Node *Condition = conditionOf(Loop);
  bool Repeats = !Condition || !Condition->IsConstant || Condition->Value != 0;
  LoopRun Running{Loop, Run.work(), Shared.events(),
                  Run.Races.Conflicts.size()};
  Running.Start = Run.Progress.mark();
  Flow.inLoop(Loop, [&] { runTrips(Running, Repeats); });
}

/// Most variables stay as they are, and are not copied again.
static void remember(std::array<std::vector<Value>, 2> &History,
                     ArrayRef<Value> Slots) {
  std::swap(History[0], History[1]);
  History[1].resize(Slots.size());
  for (auto [Old, New] : zip(History[1], Slots))
    if (Old != New)
      Old = New;
}

void Loops::runTrips(LoopRun &Running, bool Repeats) {
  const Node &Loop = Running.Statement;
  unsigned PollsBefore = Flow.polledTests();
  Executor.enclosing().emplace_back(&Loop, &Running.Out);
  if (Repeats)
    Run.Races.enterLoop();
  bool IsBrief = Run.isRoutine(&Loop, 2);
  if (IsBrief)
    runOneTrip(Running);
  while (!IsBrief && !Flow.isStopped() && !hasRunEnough(Running)) {
    if (Repeats)
      remember(Running.History, Flow.now().Slots);
    runTrip(Running);
  }
  // The last of the trips only fails the test.
  Run.Result.SkipsBackEdge |= Repeats && Running.Trips == 2 &&
                              Flow.now().isDead() && Running.WaitingTrips != 0;
  bool Waits = !Flow.isStopped() && waitsForOthers(Running);
  if (Waits) {
    Flow.polledTests() = PollsBefore;
  } else if (!IsBrief && !Flow.isStopped()) {
    runDistantTrips(Running);
    runLaterTrip(Running);
  }
  if (isEndless(Loop))
    Run.Progress.leave(Run.Races.Conflicts.size() > Running.ConflictsBefore);
  if (Repeats)
    Run.Races.leaveLoop();
  Executor.enclosing().pop_back();
  Flow.arrive(Running.Out.Broken);
  if (Waits)
    Run.Progress.leaveWait(Flow.now().Active);
}

} // namespace wavelift::lockstep
