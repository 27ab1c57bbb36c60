#include "RaceFinder.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift::lockstep {

/// Of one expression's executions, as many as this stay open: the first ones
/// and the latest. Unrolled loops would otherwise take quadratic time.
static constexpr size_t MaxOpenPerExpression = 42;
static constexpr size_t LatestOpen = 7;
static constexpr Conflict::Extent WholeBlock{true, true, true, true};

/// The first arm in which two paths differ, if it is of the same branch.
static const Arm *partingOf(const ArmPath &A, const ArmPath &B) {
  for (auto [X, Y] : zip(A, B)) {
    if (X.Branch != Y.Branch)
      break;
    if (X.IsElse != Y.IsElse)
      return &X;
  }
  return nullptr;
}

bool inOppositeArms(const ArmPath &A, const ArmPath &B) {
  return partingOf(A, B);
}

bool areApart(const ArmPath &Earlier, const ArmPath &Now,
              ArrayRef<Escape> Escapes) {
  return inOppositeArms(Earlier, Now) ||
         any_of(Escapes, [&](const Escape &Left) {
           auto Is = [&](const Arm &Each) {
             return Each.Branch == Left.Branch && Each.IsElse == Left.IsElse;
           };
           return any_of(Earlier, Is) && none_of(Now, Is);
         });
}

bool contradicts(const Assumptions &Known, Term Truth) {
  return is_contained(Known, Term{-Truth.Unknown, 1 - Truth.Offset});
}

void joinAccesses(OpenAccesses &Into, const Assumptions &OnlyInto,
                  OpenAccesses From, const Assumptions &OnlyFrom) {
  for (OpenAccess &Each : Into)
    append_range(Each.Given, OnlyInto);
  // Both lists are in the order of time.
  size_t Count = Into.size();
  size_t I = 0;
  for (OpenAccess &Each : From) {
    append_range(Each.Given, OnlyFrom);
    while (I != Count && Into[I].What->Time < Each.What->Time)
      ++I;
    if (I == Count || Into[I].What != Each.What) {
      Into.push_back(std::move(Each));
      continue;
    }
    OpenAccess &Both = Into[I];
    Both.Passed &= Each.Passed;
    Both.Synced &= Each.Synced;
    erase_if(Both.Given, [&](Term T) { return !is_contained(Each.Given, T); });
  }
  std::inplace_merge(Into.begin(), Into.begin() + Count, Into.end(),
                     [](const OpenAccess &A, const OpenAccess &B) {
                       return A.What->Time < B.What->Time;
                     });
}

/// Whether the branches around two accesses let thread A make the one while
/// thread B makes the other.
static bool canBothHappen(const Access &X, unsigned A, const Access &Y,
                          unsigned B) {
  for (auto [Left, Right] : zip(X.Arms, Y.Arms)) {
    if (Left.Branch != Right.Branch)
      break;
    bool Agree = (*Left.Condition)[A] == (*Left.Condition)[B];
    if (Left.IsElse != Right.IsElse)
      return !Agree;
    if (!Left.IsElse && Left.Condition->PicksOne && !Agree)
      return false;
  }
  return true;
}

/// Whether a thread makes both accesses itself, to one slot. Threads that all
/// store to a slot and read it back expect no order among themselves.
static bool touchesOwnSlot(const Access &Store, const Access &Other,
                           unsigned Writer, unsigned Lane) {
  if ((*Store.Where)[Lane] != (*Other.Where)[Lane])
    return false;
  return (Store.IsGuess && Other.IsGuess) ||
         (Store.Does == Access::Write && Other.Does != Access::Atomic &&
          ((*Store.Active)[Lane] == (*Other.Active)[Lane] ||
           (Store.Stored && Store.Time < Other.Time &&
            (*Store.Active)[Lane] == (*Store.Active)[Writer])));
}

static ArrayRef<Access::Touch> sortedTouches(const Access &A) {
  if (!std::exchange(A.IsSorted, true) && !is_sorted(A.Touches))
    sort(A.Touches);
  return A.Touches;
}

/// A test of whether an atomic update is needed races with it by design, and so
/// does the first read for a compare-and-swap.
static bool watchesCounter(const Access &Load, const Access &Update) {
  const Node *Statement = statementOf(Load.Path.At);
  if (Update.Does != Access::Atomic || !Statement)
    return false;
  if ((Update.Path.At->Name.contains("CAS") ||
       Update.Path.At->Name.contains("compare_exchange")) &&
      Statement->Parent) {
    ArrayRef<const Node *> Rest = Statement->Parent->Children.drop_until(
        [&](const Node *Each) { return Each == Statement; });
    auto Loop = find_if(Rest, [](auto *N) { return N && isLoop(*N); });
    if (Loop != Rest.end() && isWithin(Update.Path.At, *Loop))
      return true;
  }
  if (!conditionOf(*Statement))
    return false;
  return isWithin(Update.Path.At, Statement) ||
         (Load.Path.Calls.size() < Update.Path.Calls.size() &&
          isWithin(Update.Path.Calls[Load.Path.Calls.size()], Statement));
}

/// A volatile flag that any thread may raise, to end a loop, races by design.
static bool watchesFlag(const Access &Load, const Access &Store) {
  const Node *Statement = statementOf(Load.Path.At);
  return Store.Stored && Load.Where->isUniform() && Load.Path.At->Of &&
         Load.Path.At->Of->IsVolatile && Statement &&
         isWithin(Load.Path.At, conditionOf(*Statement)) &&
         (isLoop(*Statement) || !jumpsOutOf(*Statement).empty()) &&
         any_of(Store.Arms,
                [](const Arm &Each) { return Each.Condition->Stride != 0; });
}

/// A thread that updates a slot which data selects, with no atomic, has that
/// slot to itself.
static bool updatesOwnPick(const Access &Of) {
  const Node *Update = statementOf(Of.Path.At);
  if (!Of.IsGuess || !Update || Update->Kind != NodeKind::Assign ||
      (*Update)[0]->Kind != Of.Path.At->Kind)
    return false;
  std::string Slot = dump(*(*Update)[0]);
  return dump(*Of.Path.At) == Slot &&
         (Update->Op != Operator::None || anyNode((*Update)[1], [&](auto &N) {
            return N.Kind == Of.Path.At->Kind && dump(N) == Slot;
          }));
}

/// As in `if (row != pivot) a[row] -= a[pivot]`.
static bool readsSparedSlot(const Access &Load, const Access &Store) {
  return Load.IsGuess && Load.Where->isUniform() &&
         any_of(Store.Arms, [](const Arm &Each) {
           return Each.Condition->Stride != 0 &&
                  (Each.IsElse ? Each.Condition->PicksOne
                               : Each.Condition->SparesOne);
         });
}

/// Data may well let just one thread, in one trip, store to a slot.
static bool hasOneWinner(const Access &A, const Access &B) {
  return A.Path == B.Path && A.Where->isUniform() &&
         any_of(A.Arms, [](const Arm &Each) {
           return Each.Condition->Origins & FromMemory;
         });
}

/// Whether \p Pick is to one slot that data selects, in an array of which \p
/// Other covers nearly the start.
static bool picksAmong(const Access &Pick, const Access &Other) {
  return Pick.IsAnywhere && Pick.Where->isUniform() && !Other.IsGuess &&
         Other.Touches.size() > 1 && Pick.Where->Start && Other.Where->Start &&
         same(Pick.Where->Start, Other.Where->Start) &&
         Other.Lowest <= Pick.Highest;
}

static bool mayConflict(const Access &A, const Access &B) {
  if (((A.Lowest >= B.Highest || B.Lowest >= A.Highest) && !picksAmong(A, B) &&
       !picksAmong(B, A)) ||
      (A.IsChoice && B.IsChoice) || A.IsGlobal != B.IsGlobal ||
      (A.IsGlobal && A.Does == B.Does))
    return false;
  bool RaiseFlag = A.Stored && A.Stored == B.Stored;
  if (A.Does == B.Does && A.Does != Access::Collective)
    // Of stores that data places, only those into a cleared array are judged.
    return A.Does == Access::Write && !A.IsGuess && (!B.IsGuess || A.Stored) &&
           !RaiseFlag && !hasOneWinner(A, B);
  if (A.Does != Access::Read && B.Does != Access::Read)
    return !(A.IsGuess && B.IsGuess) && !RaiseFlag;
  const Access &Load = A.Does == Access::Read ? A : B;
  const Access &Store = A.Does == Access::Read ? B : A;
  return !watchesCounter(Load, Store) && !watchesFlag(Load, Store) &&
         !readsSparedSlot(Load, Store) &&
         !(Load.IsGuess && Store.IsGuess &&
           statementOf(Load.Path.At) != statementOf(Store.Path.At) &&
           updatesOwnPick(Load) && updatesOwnPick(Store));
}

/// Calls \p Visit on the threads that touch one slot, with the stores moved by
/// \p Shift bytes.
template <typename Callback>
static void forEachPair(const Access &Store, int64_t Shift, const Access &Other,
                        Callback &&Visit) {
  ArrayRef<Access::Touch> Stores = sortedTouches(Store);
  ArrayRef<Access::Touch> Others = sortedTouches(Other);
  for (auto [I, Each] : enumerate(Stores)) {
    // The first and the last of a slot's writers stand for them all.
    if (I != 0 && I + 1 != Stores.size() && Stores[I - 1].Where == Each.Where &&
        Stores[I + 1].Where == Each.Where)
      continue;
    Term From{Each.Where.Unknown, Each.Where.Offset + Shift - Other.Size};
    Term To{Each.Where.Unknown, Each.Where.Offset + Shift + Store.Size};
    Others = Others.drop_while([&](auto &T) { return T.Where <= From; });
    for (const Access::Touch &Touch : Others) {
      if (Touch.Where >= To)
        break;
      Visit(Each.Lane, Touch.Lane);
    }
  }
}

int64_t smallestGap(const Value &Where) {
  SmallVector<int64_t, 0> Offsets(
      map_range(Where->Lanes, [](const Term &Each) { return Each.Offset; }));
  sort(Offsets);
  int64_t Gap = 0;
  for (auto [Low, High] : zip(Offsets, drop_begin(Offsets)))
    if (Low != High && (Gap == 0 || High - Low < Gap))
      Gap = High - Low;
  return Gap;
}

/// How far some later trips may take an access within its part of an array.
static SmallVector<int64_t> laterShifts(const Access &Of) {
  SmallVector<int64_t> Shifts;
  int64_t Part = Of.Sweep ? smallestGap(Of.Where) : 0;
  if (Of.Sweep == 0)
    return Shifts;
  constexpr int64_t MostTrips = 4096;
  // Two trips have been made.
  int64_t Trips = Part ? Part / std::abs(Of.Sweep) - 2 : MostTrips;
  for (; Trips > 0; Trips /= 2)
    Shifts.push_back(Trips * Of.Sweep);
  return Shifts;
}

/// Whether the two only meet because an index with an unknown limit has left
/// its array for the next one, as where arrays are carved from one buffer.
bool RaceFinder::overruns(const Access &Low, unsigned A, const Access &High,
                          unsigned B) const {
  const Value &Own = Low.Where->Start, &Next = High.Where->Start;
  if (!Own || !Next || Low.IsGuess || (*Own)[A].Unknown != (*Next)[B].Unknown ||
      (*Next)[B].Offset - (*Own)[A].Offset <= 2 * int64_t(Low.Size))
    return false;
  const Access::Touch &First = Low.Touches.front();
  bool HasUnknownLimit =
      Setting.IsSampled || (*Low.Active)[A] != (*Low.Active)[First.Lane];
  return Low.MayRepeat ||
         (HasUnknownLimit &&
          (Setting.IsSampled || First.Where.Offset < (*Next)[B].Offset));
}

void RaceFinder::note(Overlap &Found, unsigned A, unsigned B) const {
  Found.Lanes.set(A).set(B);
  Found.Among.CrossesWarps |= (A ^ B) >= Setting.WarpSize;
  Found.Among.CrossesWaves |= (A ^ B) >= Setting.LockStepWidth;
  Found.Among.IsDistant |= AbsoluteDifference(A, B) >= 32;
  Found.Among.LeavesFirstWave |= (A | B) >= Setting.LockStepWidth;
}

RaceFinder::Overlap RaceFinder::overlapOf(const OpenAccess &Earlier,
                                          const Access &Later) {
  const Access &First = *Earlier.What;
  if (First.Does == Access::Collective || Later.Does == Access::Collective)
    return {lanesOf(Later.Active, Setting.threads()), WholeBlock};

  bool LaterStores = Later.Does != Access::Read;
  const Access &Store = LaterStores ? Later : First;
  const Access &Other = LaterStores ? First : Later;
  Overlap Found;
  bool Meet = false;
  auto Consider = [&](unsigned A, unsigned B) {
    unsigned Synced = Earlier.SyncedWidth;
    Meet = true;
    if (A != B && !(Store.IsGlobal && (A ^ B) >= 32) &&
        !(Earlier.Synced[A] && Earlier.Synced[B] && A / Synced == B / Synced) &&
        !touchesOwnSlot(Store, Other, A, B) &&
        canBothHappen(Store, A, Other, B) && !overruns(Store, A, Other, B) &&
        !overruns(Other, B, Store, A))
      note(Found, A, B);
  };
  Work += Store.Touches.size() + Other.Touches.size();
  forEachPair(Store, 0, Other, Consider);
  // A loop that races within a warp at first may go on to other warps' slots.
  if (Found.Lanes.any() && !Found.Among.CrossesWaves &&
      (Store.Sweep == 0) != (Other.Sweep == 0))
    for (int64_t Shift : laterShifts(Store.Sweep ? Store : Other))
      forEachPair(Store, Store.Sweep ? Shift : -Shift, Other, Consider);
  if (Store.IsGuess == Other.IsGuess)
    return Found;

  // The first slot may happen to be the thread's own, so the next is tried too.
  const Access &Guess = Store.IsGuess ? Store : Other;
  if (Guess.Step != 0)
    forEachPair(Store, Store.IsGuess ? Guess.Step : -Guess.Step, Other,
                Consider);
  if (!(Meet && Guess.IsAnywhere) &&
      !picksAmong(Guess, Store.IsGuess ? Other : Store))
    return Found;
  // The other access is to the same array, so any of its slots may be selected.
  for (const Access::Touch &Any : {Guess.Touches.front(), Guess.Touches.back()})
    for (const Access::Touch &Each : (Store.IsGuess ? Other : Store).Touches)
      if (Store.IsGuess)
        Consider(Any.Lane, Each.Lane);
      else
        Consider(Each.Lane, Any.Lane);
  return Found;
}

void RaceFinder::record(const OpenAccess &Earlier, const Access *Later,
                        const Overlap &Found) {
  const Access &First = *Earlier.What;
  Conflict New{.First = First.Path,
               .FirstWrites =
                   First.Does == Access::Write || First.Does == Access::Atomic,
               .SecondWrites = !Later || Later->Does != Access::Read,
               .Among = Found.Among,
               .IsGlobal = First.IsGlobal,
               .Buffer = First.Buffer};
  if (Later) {
    New.Second = Later->Path;
    New.InOppositeArms = inOppositeArms(First.Arms, Later->Arms);
  }
  SmallVector<unsigned> Ids(Earlier.Passed.set_bits());
  sort(Ids,
       [&](unsigned A, unsigned B) { return Points[A].Time < Points[B].Time; });
  uint64_t Hash = hash_combine(New.First.At, New.Second.At);
  for (unsigned Id : Ids) {
    PointState &Passed = Points[Id];
    if (!Passed.Lanes)
      Passed.Lanes = lanesOf(Passed.Active, Setting.threads());
    LaneSet Missing = Found.Lanes & ~*Passed.Lanes;
    Hash = mix(Hash, 2 * Id + Missing.none());
    New.Cuts.push_back({Passed.Where, Missing.none(),
                        Passed.Loop != 0 && !is_contained(Loops, Passed.Loop)});
  }
  Work += 64 + 16 * Ids.size();
  for (auto [Same, Index] : make_range(ConflictIds.equal_range(Hash)))
    if (Index < Conflicts.size() && Conflicts[Index] == New)
      return;
  ConflictIds.emplace(Hash, Conflicts.size());
  CutCount += New.Cuts.size();
  Conflicts.push_back(std::move(New));
}

bool RaceFinder::isSwamped() const {
  constexpr uint64_t MaxCuts = 500'000;
  return CutCount > MaxCuts;
}

void RaceFinder::leaveOpen(const OpenAccess &Open) {
  if (Open.What->Time > ClosedUntil)
    record(Open, nullptr, {{}, WholeBlock});
}

/// Drops an open access that \p New makes redundant, or one too many.
static void makeRoom(OpenAccesses &Open, const Access &New) {
  size_t Count = 0;
  auto OldestOfLatest = Open.end();
  for (auto It = Open.begin(); It != Open.end(); ++It) {
    const Access &Old = *It->What;
    if (Old.Does != New.Does || Old.Path != New.Path)
      continue;
    if (same(Old.Where, New.Where) && same(Old.Active, New.Active)) {
      Open.erase(It);
      return;
    }
    if (++Count == MaxOpenPerExpression - LatestOpen)
      OldestOfLatest = It;
  }
  if (Count >= MaxOpenPerExpression)
    Open.erase(OldestOfLatest);
}

/// How far an access has moved, if this is the second time that it is made.
static int64_t sweepOf(const Access &New, const OpenAccesses &Open) {
  auto Earlier = make_filter_range(Open, [&](const OpenAccess &Each) {
    return Each.What->Does == New.Does && Each.What->Path == New.Path;
  });
  if (!hasSingleElement(Earlier))
    return 0;
  return apply(Operator::Sub, New.Where, Earlier.begin()->What->Where)
      ->constant()
      .value_or(0);
}

void RaceFinder::add(Access New, OpenAccesses &Open, const Assumptions &Known) {
  New.Time = ++Clock;
  for (const Access::Touch &Each : New.Touches) {
    New.Lowest = std::min(New.Lowest, Each.Where.Offset);
    New.Highest = std::max(New.Highest, Each.Where.Offset + New.Size);
  }
  New.Highest += New.Step;
  New.Sweep = New.MayRepeat ? sweepOf(New, Open) : 0;
  // A slot that parameters select, and that a thread comes back to in one trip
  // of a loop, is most often its own. The run with samples shows if it is not.
  auto AwaitsSamples = [&](const Access &Each) {
    return Each.IsGuess && !(Each.Where->Origins & FromMemory) &&
           Setting.Root->IsKernel && Each.Time > TripStart;
  };
  bool IsOwn = AwaitsSamples(New) && any_of(Open, [&](const OpenAccess &Each) {
                 return same(Each.What->Where, New.Where);
               });

  for (const OpenAccess &Earlier : Open) {
    if (Earlier.What->Time <= ClosedUntil || !mayConflict(*Earlier.What, New) ||
        (IsOwn && AwaitsSamples(*Earlier.What)) ||
        any_of(Earlier.Given, [&](Term T) { return contradicts(Known, T); }))
      continue;
    if (Overlap Found = overlapOf(Earlier, New); Found.Lanes.any())
      record(Earlier, &New, Found);
  }
  Work += 4 * Open.size() + New.Touches.size();
  makeRoom(Open, New);
  Open.push_back({std::make_shared<const Access>(std::move(New))});
}

void RaceFinder::pass(Point Where, const Value &Active, OpenAccesses &Open) {
  if (Open.empty())
    return;
  auto [It, IsNew] =
      PointIds.try_emplace({Where.Statement, Where.At}, Points.size());
  if (IsNew)
    Points.emplace_back();
  unsigned Id = It->second;
  Points[Id] = {Where, ++Clock, Active, Loops.empty() ? 0 : Loops.back()};
  Work += Open.size();
  for (OpenAccess &Each : Open) {
    if (Each.Passed.size() <= Id)
      Each.Passed.resize(Points.size());
    Each.Passed.set(Id);
  }
}

static void markSynced(OpenAccess &Each, const LaneSet &Lanes, unsigned Width) {
  Each.Synced |= Lanes;
  Each.SyncedWidth = std::max(Each.SyncedWidth, Width);
}

void RaceFinder::syncGroups(unsigned Width, const Value &Active,
                            OpenAccesses &Open) const {
  LaneSet Lanes = lanesOf(Active, Setting.threads());
  for (OpenAccess &Each : Open)
    markSynced(Each, Lanes, Width);
}

void RaceFinder::converge(unsigned Width, const Value &Active,
                          OpenAccesses &Open) const {
  if (Open.empty())
    return;
  LaneSet Lanes = lanesOf(Active, Setting.threads());
  for (OpenAccess &Each : Open)
    if (Each.What->Does == Access::Read || Each.What->IsGlobal)
      markSynced(Each, Lanes, Width);
}

} // namespace wavelift::lockstep
