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

void ProgressFinder::report(ProgressHazard New) {
  if (none_of(Hazards, [&](const auto &Old) { return Old.At == New.At; }))
    Hazards.push_back(New);
}

void ProgressFinder::check(const Wait &Waiting, const Signal &Store) {
  const Signal &Poll = Waiting.On;
  auto WaitsFor = [&](unsigned Waiter, unsigned Storer) {
    const Term &Awaited = (*Poll.Where)[Waiter];
    bool StorerWaited = isAt(Poll.Active, Storer) &&
                        (*Poll.Where)[Storer] == (*Store.Where)[Storer];
    // Locks that data selects may be the same lock.
    if (Poll.TakesLock && StorerWaited)
      return Awaited == (*Store.Where)[Storer] ||
             (Poll.Where->Origins & Scattered);
    if (Awaited != (*Store.Where)[Storer])
      return false;
    // Threads that wait for one value all leave together.
    return !StorerWaited || (*Poll.Active)[Waiter] != (*Poll.Active)[Storer];
  };
  if (anyPair(Setting.threads(), WidestWave, Poll.Active, Store.Active,
              WaitsFor))
    report({ProgressHazard::Spin, Waiting.Loop, Store.At});
}

void ProgressFinder::store(Signal Store) {
  for (const Wait &Waiting : Waits)
    check(Waiting, Store);
  if (Stores.size() < MaxRemembered)
    Stores.push_back(std::move(Store));
}

void ProgressFinder::wait(const Node &Loop, Mark Start) {
  size_t Before = std::min(Start.Stores, Stores.size());
  for (const Signal &Poll : pollsSince(Start)) {
    // A loop that also releases what it waits for makes progress in any order.
    auto Releases = [&](const Signal &Store) {
      return Store.At != Poll.At && same(Store.Where, Poll.Where);
    };
    if (any_of(drop_begin(Stores, Before), Releases) ||
        Waits.size() == MaxRemembered)
      continue;
    Waits.push_back({&Loop, Poll});
    for (const Signal &Store : Stores)
      if (inOppositeArms(Store.Arms, Poll.Arms))
        check(Waits.back(), Store);
  }
}

void ProgressFinder::meet(WarpCall Call) {
  unsigned Width = Setting.WarpSize;
  auto Names = [&](const WarpCall &Caller, unsigned A, unsigned B) {
    const Term &Mask = (*Caller.Mask)[A];
    return Mask.isKnown() && (Mask.Offset >> (B % Width) & 1);
  };
  auto LacksLane = [&](unsigned A, unsigned B) {
    return Names(Call, A, B) && (*Call.Active)[A] != (*Call.Active)[B];
  };
  if (Call.Active->isUniform() ||
      !anyPair(Setting.threads(), Width, Call.Active, known(1), LacksLane))
    return;
  for (const WarpCall &Other : PartialCalls) {
    if (baseName(Other.At->Name) != baseName(Call.At->Name))
      continue;
    bool AreOpposite = inOppositeArms(Other.Arms, Call.Arms);
    auto Meet = [&](unsigned A, unsigned B) {
      return LacksLane(A, B) && Names(Other, B, A) &&
             (AreOpposite || (!isAt(Call.Active, B) && !isAt(Other.Active, A)));
    };
    if (anyPair(Setting.threads(), Width, Call.Active, Other.Active, Meet))
      return report({ProgressHazard::Meet, Other.At, Call.At});
  }
  if (PartialCalls.size() < MaxRemembered / 4)
    PartialCalls.push_back(std::move(Call));
}

void ProgressFinder::barrier() {
  Polls.clear();
  Stores.clear();
  Waits.clear();
  PartialCalls.clear();
}

} // namespace wavelift::lockstep
