#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

SharedMemory::SharedMemory(Interpreter &All)
    : Setting(All.Run.Setting), Threads(All.Run.Threads), Run(All.Run),
      Flow(All.Flow), Stack(All.Stack) {}

void SharedMemory::noteGap(const Node &At, StringRef Reason) {
  // Code that failed to parse is reported as that. A helper's pointer
  // parameters are only assumed to be to shared memory.
  if (Stack.frame().Running->Body->HasErrors ||
      all_of(Objects, [](auto &Object) { return Object.IsAssumed; }))
    return;
  std::vector<Unanalysed> &Gaps = Run.Result.Facts.Failures;
  if (none_of(Gaps, [&](auto &Gap) { return Gap.Reason == Reason; }))
    Gaps.push_back({Setting.Root, &At, Reason});
}

void SharedMemory::noteIfLost(const Node &At, const Value &Pointer) {
  if ((Pointer->Origins & HidesAddress) && !Flow.isStopped() &&
      !SeenAccesses.contains(&At))
    noteGap(At, "a pointer to shared memory could not be followed");
}

Value SharedMemory::dynamicObject(StringRef Name) {
  Value Start = sharedObject(nullptr, {});
  Objects[ObjectIds[nullptr]].Name = Name;
  return Start;
}

Value SharedMemory::sharedObject(const void *Key, SharedObject Fresh) {
  auto [It, IsNew] = ObjectIds.try_emplace(Key, Objects.size());
  if (IsNew)
    Objects.push_back(Fresh);
  return known(Address{Space::Shared, It->second}.encode());
}

std::optional<Address> SharedMemory::targetOf(const Value &Pointer) const {
  for (auto [Lane, Each] : enumerate(Pointer->Lanes)) {
    Address At = Address::decode(Each.Offset);
    if (At.In != Space::Global &&
        (Pointer->isUniform() || !(*Flow.now().Active)[Lane].isZero()) &&
        At.Object <
            (At.In == Space::Local ? Stack.slotCount() : Objects.size()))
      return At;
  }
  return std::nullopt;
}

/// Whether threads with different slots to fill store to the same one.
static bool hasCollision(const Access &Store) {
  // Data may well let just one of the threads through.
  auto ElectsOne = [](const Arm &Each) {
    return Each.Condition->Stride != 0 &&
           (Each.Condition->PicksOne || (Each.Condition->Origins & FromMemory));
  };
  if (Store.IsGuess || Store.Where->isUniform() ||
      any_of(Store.Arms, ElectsOne))
    return false;
  // All lanes of a warp may store their common result to the warp's slot.
  const ValueData &Where = *Store.Where;
  bool IsPerWarp = all_of(Store.Touches, [&](const Access::Touch &Each) {
    return Where[Each.Lane] == Where[Each.Lane / 32 * 32];
  });
  DenseSet<std::pair<uint64_t, int64_t>> Slots;
  return any_of(Store.Touches, [&](const Access::Touch &Each) {
    if (IsPerWarp && Each.Lane % 32 != 0)
      return false;
    return !Slots.insert({Each.Where.Unknown, Each.Where.Offset}).second;
  });
}

/// Notes what an access says about a block shape or a sample that is a guess.
void SharedMemory::noteFit(const Access &New, bool IsFirst) {
  const Term &Last = New.Touches.back().Where;
  int64_t &Filled = Objects[Address::decode(Last.Offset).Object].Filled;
  if (New.Does == Access::Read) {
    bool IsPastEnd = Filled != 0 && New.Touches[0].Where.Offset >= Filled;
    Run.Result.ReadsPastEnd |= IsPastEnd;
    Run.Result.DependsOnBlockSize |= IsPastEnd;
    return;
  }
  Filled =
      Last.isKnown() ? std::max(Filled, Last.Offset + New.Size) : INT64_MAX;
  if ((Setting.ShapeIsGuess || Setting.Sample) && New.Does == Access::Write &&
      IsFirst)
    Run.Result.Misfits += hasCollision(New);
}

void SharedMemory::trustOwnOrdering(bool CoversShared) {
  IsGlobalOrdered = true;
  IsSelfOrdered |= CoversShared;
  if (CoversShared)
    Run.Races.closeEverywhere();
}

bool SharedMemory::isAsAlways(const Node &At, const Value &Pointer) {
  LaneSet Lanes = lanesOf(Flow.now().Active, Threads);
  uint64_t Key = hash_combine(&At, hash_combine_range(Stack.calls()));
  auto &[Usual, UsualLanes] =
      Habits.try_emplace(Key >> 1, Pointer, Lanes).first->second;
  if (UsualLanes != Lanes || !same(Usual, Pointer))
    Usual = nullptr;
  return Usual != nullptr;
}

void SharedMemory::accessGlobal(const Node &At, const Value &Pointer,
                                unsigned Size, Access::Mode Does,
                                std::optional<int64_t> Stored) {
  if (IsGlobalOrdered || Flow.trip().Later != 0 || Flow.isStopped() ||
      !Setting.Root->IsKernel)
    return;
  ++Events;
  (Does == Access::Read ? Run.Result.Facts.SharedReads
                        : Run.Result.Facts.SharedWrites)
      .insert(&At);
  Access New{{&At, Stack.calls()}, Does,       Pointer, Size,
             Flow.now().Active,    Flow.arms()};
  New.Stored = Stored;
  New.IsGlobal = true;
  anyNode(&At, [&](const Node &N) {
    New.Buffer = N.Var ? N.Var->Name : N.Name;
    return !New.Buffer.empty();
  });
  for (unsigned Lane = 0; Lane != Threads; ++Lane)
    if (!(*New.Active)[Lane].isZero())
      New.Touches.push_back({(*Pointer)[Lane], Lane});
  Run.Races.add(std::move(New), Flow.now().Open, Flow.now().Known);
}

void SharedMemory::access(const Node &At, const Value &Pointer, unsigned Size,
                          Access::Mode Does, std::optional<int64_t> Stored) {
  ++Events;
  (Does == Access::Read ? Run.Result.Facts.SharedReads
                        : Run.Result.Facts.SharedWrites)
      .insert(&At);
  // Where the unknowns of a later trip get into an access, they would only blur
  // what the first trips showed.
  bool IsSharp = isAsAlways(At, Pointer);
  auto [Seen, IsNew] = SeenAccesses.try_emplace(&At, Flow.trip().Later);
  if (IsSelfOrdered || Run.Progress.holdsLock() ||
      (Flow.trip().Later != 0 && Seen->second != Flow.trip().Later &&
       !IsSharp) ||
      Flow.isStopped())
    return;

  Access New{{&At, Stack.calls()}, Does,       Pointer, Size,
             Flow.now().Active,    Flow.arms()};
  New.Stored = Stored;
  New.MayRepeat = Flow.trip().IsUnsure;
  for (const Choice &Each : Pointer->Choices) {
    if (any_of(Each.Given,
               [&](Term T) { return contradicts(Flow.now().Known, T); }))
      continue;
    Draft Chosen = new ValueData(*apply(Operator::Add, Pointer, Each.Shift));
    Chosen->Base = Pointer->Base + (*Each.Shift)[0].Unknown;
    Chosen->Start = Pointer->Start;
    Access One = New;
    One.Where = Chosen;
    One.IsChoice = true;
    SaveAndRestore Assuming(Flow.now().Known);
    append_range(Flow.now().Known, Each.Given);
    if (addAccess(std::move(One), false))
      append_range(Flow.now().Open.back().Given, Each.Given);
  }
  addAccess(std::move(New), IsNew);
}

/// Chooses known slots to stand for those that data selects. `s[bin]` is
/// checked as `s[0]` and `s[1]`, but `s[t * 4 + bin]` only as `s[t * 4]`, since
/// a thread with several slots of its own is taken to stay among them.
static void guessSlots(Access &New, uint64_t ObjectSize) {
  const ValueData &Pointer = *New.Where;
  bool IsCommon = all_of(Pointer.Lanes, [&](const Term &Each) {
    return Each.Offset == Pointer[0].Offset;
  });
  // The known part of `s[size - count]` or `s[count - 1]` is no slot at all.
  int64_t Byte = Address::decode(Pointer[0].Offset).Byte;
  bool IsOutside = Pointer.Base == 0 &&
                   (Byte < 0 || (ObjectSize && uint64_t(Byte) >= ObjectSize));
  for (Access::Touch &Each : New.Touches)
    Each.Where = {Pointer.Base,
                  Each.Where.Offset - (IsCommon && IsOutside ? Byte : 0)};
  if ((Pointer.Origins & (FromMemory | Scaled)) != FromMemory)
    return;
  // A thread or a team that has several slots selects among its own.
  int64_t Step = std::max<int64_t>(Pointer.Stride, New.Size);
  New.Step = smallestGap(New.Where) > Step ? 0 : Step;
  New.IsAnywhere = IsCommon;
}

/// Returns whether any thread touches shared memory.
bool SharedMemory::addAccess(Access New, bool IsFirst) {
  Value Pointer = New.Where;
  // Only samples can show whether each thread selects from a part of its own.
  bool AwaitsSamples = (Pointer->Origins & Spread) && Setting.Root->IsKernel &&
                       !Setting.IsSampled;
  bool IsScattered = (Pointer->Origins & Scattered) && !AwaitsSamples;
  New.Touches.reserve(Threads);
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    Term Where = (*Pointer)[Lane];
    Address In = Address::decode(Where.Offset);
    if ((*Flow.now().Active)[Lane].isZero() || In.In != Space::Shared ||
        In.Object >= Objects.size())
      continue;
    const SharedObject &Object = Objects[In.Object];
    if (Where.isKnown() && In.Byte < (1 << 16) &&
        (In.Byte < 0 || (Object.Size && uint64_t(In.Byte) >= Object.Size)))
      continue;
    New.Buffer = Object.Name;
    New.Touches.push_back({Where, Lane});
  }
  if (New.Touches.empty()) {
    Run.Result.ReadsPastEnd |= New.Does == Access::Read && !New.IsChoice;
    return false;
  }
  Run.Result.Reached.insert(hashOf(New.Path));
  uint64_t First = New.Touches[0].Where.Unknown;
  bool IsPicked = New.Path.At->Kind == NodeKind::Index &&
                  (Pointer->Origins & FromMemory) && First != Pointer->Base &&
                  (Pointer->isUniform() ||
                   (New.Touches.size() > 1 && all_of(New.Touches, [&](auto &T) {
                      return T.Where == New.Touches[0].Where;
                    })));
  New.IsGuess = IsPicked || (IsScattered && any_of(New.Touches, [&](auto &T) {
                               return T.Where.Unknown != First;
                             }));
  Run.Result.HasUnknownParts |= AwaitsSamples;
  Run.Result.HasUnknownOffsets |= Pointer->Stride != 0;
  if (New.IsGuess)
    guessSlots(
        New, Objects[Address::decode(New.Touches[0].Where.Offset).Object].Size);
  if (!New.IsChoice)
    noteFit(New, IsFirst);
  Run.Races.add(std::move(New), Flow.now().Open, Flow.now().Known);
  return true;
}

void SharedMemory::notePartialBarrier(const Node &At) {
  PartialBarrier New{{&At, Stack.calls()}, Setting.Root, Flow.parting()};
  const Value &Active = Flow.now().Active;
  for (const Passed &Other : PartialBarriers) {
    if (!areApart(Other.Arms, Flow.arms(), Flow.escapes()) &&
        !areComplements(Other.Active, Active, Threads))
      continue;
    New.Rival = Other.At;
    New.SplitsWave |= !agreesInWaves(Other.Active);
  }
  std::vector<PartialBarrier> &Found = Run.Result.Facts.PartialBarriers;
  auto Old = find_if(Found, [&](auto &B) { return B.Barrier == New.Barrier; });
  if (Old == Found.end())
    Found.push_back(New);
  else if (New.Rival && !Old->SplitsWave)
    *Old = New;
  if (Flow.arms().empty())
    PartialBarriers.clear();
  else if (PartialBarriers.empty() || PartialBarriers.back().At != &At)
    PartialBarriers.push_back({&At, Flow.arms(), Active});
}

void SharedMemory::barrier(const Node &At) {
  if (Flow.isStopped())
    return;
  ++Events;
  ++Barriers;
  if (!Flow.now().Active->isUniform()) {
    notePartialBarrier(At);
    Run.Races.closeEverywhere();
  } else if (Flow.arms().empty()) {
    PartialBarriers.clear();
  }
  for (const OpenAccess &Open : Flow.now().Open)
    if (Open.What->Does == Access::Write && !Open.What->IsGuess &&
        !Open.What->IsGlobal &&
        (!Open.What->Where->isUniform() || Open.What->Touches.size() == 1))
      Objects[Address::decode(Open.What->Touches[0].Where.Offset).Object]
          .IsExchanged = true;
  Flow.passBarrier();
  Run.Progress.barrier();
  IsSelfOrdered = IsGlobalOrdered = false;
}

} // namespace wavelift::lockstep
