#include "ProgressFinder.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift::lockstep {

static constexpr unsigned WidestWave = 64;
static constexpr size_t MaxRemembered = 64;

static bool isAt(const Value &Active, unsigned Lane) {
  return !(*Active)[Lane].isZero();
}

/// Whether \p Test holds for two threads in one group of \p Width.
static bool anyPair(unsigned Threads, unsigned Width, const Value &ActiveA,
                    const Value &ActiveB,
                    function_ref<bool(unsigned, unsigned)> Test) {
  for (unsigned A = 0; A != Threads; ++A) {
    if (!isAt(ActiveA, A))
      continue;
    unsigned First = A / Width * Width;
    for (unsigned B = First; B != std::min(First + Width, Threads); ++B)
      if (A != B && isAt(ActiveB, B) && Test(A, B))
        return true;
  }
  return false;
}

/// Whether two threads may take different arms of one of the branches.
static bool mayPart(const ArmPath &Arms, unsigned A, unsigned B) {
  return any_of(Arms, [&](const Arm &Each) {
    return (*Each.Condition)[A] != (*Each.Condition)[B];
  });
}

template <typename Item> static void remember(std::deque<Item> &All, Item New) {
  if (All.size() == MaxRemembered)
    All.pop_front();
  All.push_back(std::move(New));
}

void ProgressFinder::report(ProgressHazard New) {
  if (!is_contained(Hazards, New))
    Hazards.push_back(std::move(New));
}

/// Reports the store if a thread of its wavefront may be waiting for it.
bool ProgressFinder::check(const Wait &Waiting, const Signal &Store) {
  const Signal &Poll = Waiting.On;
  // Another try at the lock does not release it.
  if (Poll.TakesLock && Store.TakesLock &&
      (Poll.Path == Store.Path || same(Poll.Stored, Store.Stored)))
    return false;
  // Where data picks the flags, two of one array may be the same.
  uint64_t Array = arrayOf(Poll.Where);
  bool MayBeAny = Array == arrayOf(Store.Where) &&
                  ((Poll.Where->Origins | Store.Where->Origins) & Scattered);
  // A lock is released by the thread that took it.
  bool Releases = Poll.TakesLock && same(Poll.Where, Store.Where);
  bool IsOfLoop = Store.Time <= Poll.Time || !Waiting.Holders;
  auto WaitsFor = [&](unsigned Waiter, unsigned Storer) {
    const Term &Awaited = (*Poll.Where)[Waiter];
    const Term &Set = (*Store.Where)[Storer];
    if (Waiting.HasMet && !Releases && (Waiter ^ Storer) < 32)
      return false;
    if (Awaited != Set)
      return MayBeAny && Awaited.Unknown != Set.Unknown &&
             (Array != AnyArray || Awaited.Offset == Set.Offset) &&
             (Releases || !Poll.TakesLock);
    // Threads that wait for one value all leave together.
    return Poll.TakesLock || IsOfLoop || (*Poll.Where)[Storer] != Set ||
           (*Poll.Active)[Waiter] != (*Poll.Active)[Storer];
  };
  if ((!MayBeAny && Array != arrayOf(Store.Where) && Array != AnyArray) ||
      !anyPair(Setting.threads(), WidestWave, Poll.Active, Store.Active,
               WaitsFor))
    return false;
  report({Releases ? ProgressHazard::Lock : ProgressHazard::Spin, Waiting.Loop,
          Store.Path});
  return Releases;
}

void ProgressFinder::poll(Signal Load) {
  Load.Time = ++Clock;
  remember(Polls, std::move(Load));
}

void ProgressFinder::retry(const Value &Where) {
  std::erase_if(Polls, [&](auto &Each) { return same(Each.Where, Where); });
}

static bool isUnderPoll(const Signal &Store) {
  return any_of(Store.Arms, [](const Arm &Each) {
    return Each.Condition->Origins & Polled;
  });
}

void ProgressFinder::store(Signal Store) {
  Store.Time = ++Clock;
  if (!Store.TakesLock)
    std::erase_if(HeldLocks,
                  [&](const Value &Lock) { return same(Lock, Store.Where); });
  for (Wait &Waiting : Waits)
    if (Waiting.Holders && check(Waiting, Store))
      Waiting.Holders = without(Waiting.Holders, Store.Active);
  std::erase_if(Waits, [](const Wait &Each) {
    return Each.Holders && isNobody(Each.Holders);
  });
  remember(Stores, std::move(Store));
}

std::vector<Signal> ProgressFinder::repeatedPolls(Mark Before,
                                                  Mark Last) const {
  std::vector<Signal> Found;
  for (const Signal &Poll : Polls) {
    auto Repeats = [&](const Signal &Earlier) {
      return Earlier.Time > Before && Earlier.Time <= Last &&
             Earlier.Path == Poll.Path && same(Earlier.Where, Poll.Where);
    };
    auto Answers = [&](const Signal &Store) {
      return Store.Time > Last && Store.Time < Poll.Time && !Store.TakesLock &&
             !isUnderPoll(Store) && same(Store.Where, Poll.Where);
    };
    if (Poll.Time > Last && any_of(Polls, Repeats) && none_of(Stores, Answers))
      Found.push_back(Poll);
  }
  // A look at a lock before each try is a part of taking it.
  std::vector<Signal> Tries;
  copy_if(Found, std::back_inserter(Tries),
          [](const Signal &Each) { return Each.TakesLock; });
  return Tries.empty() ? Found : Tries;
}

/// A store in an inner loop has that loop's test to pass before it can leave.
static bool isInInnerLoop(const CallPath &Store, const CallPath &Loop) {
  const Node *N = Store.Calls.size() > Loop.Calls.size()
                      ? Store.Calls[Loop.Calls.size()]
                      : Store.At;
  while (N && !isLoop(*N))
    N = N->Parent;
  return N != Loop.At;
}

void ProgressFinder::wait(const CallPath &Loop, ArrayRef<Signal> Awaited,
                          Mark Start, Mark LastTrip, ArrayRef<Escape> Escapes) {
  std::erase_if(Polls, [&](const Signal &Each) { return Each.Time > Start; });
  // An inner loop that only looks at this loop's lock waits for the same.
  std::erase_if(Waits, [&](const Wait &Inner) {
    return Inner.On.Time > Start && any_of(Awaited, [&](const Signal &Poll) {
             return same(Poll.Where, Inner.On.Where);
           });
  });
  for (const Signal &Poll : Awaited) {
    // A loop that releases its lock leaves nothing to wait for.
    bool Releases = Poll.TakesLock && any_of(Stores, [&](const Signal &Store) {
                      return Store.Time > Start && !Store.TakesLock &&
                             same(Store.Where, Poll.Where);
                    });
    if (Poll.TakesLock && !Releases)
      HeldLocks.push_back(Poll.Where);
    if (HasOneLane)
      continue;
    Wait New{Loop, Poll, nullptr};
    for (const Signal &Store : Stores) {
      bool IsInside = Store.Time > Start && Store.Time <= LastTrip;
      if (IsInside
              ? !Store.IsAnchored &&
                    (Poll.TakesLock ||
                     (isUnderPoll(Store) && !isInInnerLoop(Store.Path, Loop)))
              : Store.Time <= Start && areApart(Store.Arms, Poll.Arms, Escapes))
        check(New, Store);
    }
    if (!Releases)
      remember(Waits, std::move(New));
  }
}

void ProgressFinder::leaveWait(const Value &Active) {
  for (Wait &Each : Waits)
    if (!Each.Holders)
      Each.Holders = Active;
}

void ProgressFinder::waitAt(const Signal &Call, ArrayRef<Escape> Escapes) {
  wait(Call.Path, Call, Clock, Clock, Escapes);
  leaveWait(Call.Active);
}

void ProgressFinder::fork(const Node &Control, const Value &Truth) {
  for (const auto &[Other, Tested] : EarlierForks)
    if (!SecondTest && Other != &Control &&
        (same(Tested, Truth) || same(negation(Tested), Truth)))
      SecondTest = &Control;
  remember(Forks, Fork(&Control, Truth));
}

void ProgressFinder::repeat(CallPath Loop) {
  Repeated = std::move(Loop);
  EarlierForks = std::exchange(Forks, {});
}

void ProgressFinder::closeShortcut(bool LanesMeet) {
  if (SecondTest && LanesMeet && !HasOneLane)
    report({ProgressHazard::Shortcut, Repeated, {SecondTest, {}}});
  SecondTest = nullptr;
  Forks.clear();
  EarlierForks.clear();
}

void ProgressFinder::leave(bool HasRaces) { closeShortcut(HasRaces); }

void ProgressFinder::converge(const ArmPath &Arms, ArrayRef<Escape> Escapes) {
  closeShortcut(true);
  for (Signal &Store : Stores)
    Store.IsAnchored |= !Store.IsPast && Arms.size() < Store.Arms.size() &&
                        !areApart(Store.Arms, Arms, Escapes);
  for (Wait &Each : Waits)
    Each.HasMet |= Arms.size() <= Each.On.Arms.size() &&
                   !areApart(Each.On.Arms, Arms, Escapes);
}

void ProgressFinder::endTrip() {
  for (auto Each = Stores.rbegin(); Each != Stores.rend() && !Each->IsPast;
       ++Each)
    Each->IsPast = true;
}

void ProgressFinder::meet(WarpCall Call, ArrayRef<Escape> Escapes) {
  converge(Call.Arms, Escapes);
  if (Call.Active->isUniform())
    return;
  unsigned Width = Setting.WarpSize, Threads = Setting.threads();
  for (const WarpCall &Other : PartialCalls) {
    if (baseName(Other.Path.At->Name) != baseName(Call.Path.At->Name) ||
        (!areApart(Other.Arms, Call.Arms, Escapes) &&
         !areComplements(Other.Active, Call.Active, Threads)))
      continue;
    // Each lane is in its own mask, so lanes with one mask wait for each other.
    auto Meet = [&](unsigned A, unsigned B) {
      const Term &Mask = (*Call.Mask)[A];
      return Mask == (*Other.Mask)[B] &&
             (!Mask.isKnown() || (Mask.Offset >> (B % Width) & 1)) &&
             mayPart(Other.Arms, A, B);
    };
    if (anyPair(Threads, Width, Call.Active, Other.Active, Meet))
      return report({ProgressHazard::Meet, Other.Path, Call.Path});
  }
  if (!Call.Arms.empty())
    remember(PartialCalls, std::move(Call));
}

void ProgressFinder::finish() {
  for (const Wait &Each : Waits) {
    Signal Release = Each.On;
    Release.TakesLock = false;
    if (Each.On.TakesLock &&
        none_of(Hazards,
                [&](const ProgressHazard &Known) {
                  return Known.At == Each.Loop;
                }) &&
        check(Each, Release))
      Hazards.back().Kind = ProgressHazard::Kept;
  }
}

void ProgressFinder::barrier() {
  closeShortcut(true);
  Polls.clear();
  Stores.clear();
  Waits.clear();
  PartialCalls.clear();
  HeldLocks.clear();
}

} // namespace wavelift::lockstep
