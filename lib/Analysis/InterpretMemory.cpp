// Loads and stores, in local, shared and global memory.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

unsigned Interpreter::slotFor(const void *Key) {
  auto [It, IsNew] = Frames.back().SlotOf.try_emplace(Key, SlotCount);
  SlotCount += IsNew;
  return It->second;
}

/// A lambda refers to the variables of a function further down the stack.
std::optional<unsigned> Interpreter::findSlot(const Variable &Var) const {
  for (const Frame &Each : reverse(Frames))
    if (auto Found = Each.SlotOf.find(&Var); Found != Each.SlotOf.end())
      return Found->second;
  return std::nullopt;
}

Value &Interpreter::slot(unsigned Index) {
  if (Index >= Now.Slots.size())
    Now.Slots.resize(Index + 1);
  return Now.Slots[Index];
}

Value Interpreter::addressOfSlot(unsigned Index) const {
  return known(Address{Space::Local, Index}.encode());
}

Value Interpreter::temporary(const Node &N, Value Contents) {
  unsigned Index = slotFor(&N);
  slot(Index) = std::move(Contents);
  return addressOfSlot(Index);
}

Value Interpreter::sharedObject(const void *Key, SharedObject Fresh) {
  auto [It, IsNew] = ObjectIds.try_emplace(Key, Objects.size());
  if (IsNew)
    Objects.push_back(Fresh);
  return known(Address{Space::Shared, It->second}.encode());
}

/// Where the first thread whose pointer is not to global memory points.
std::optional<Address> Interpreter::targetOf(const Value &Pointer) const {
  for (auto [Lane, Each] : enumerate(Pointer->Lanes)) {
    if (!Pointer->isUniform() && (*Now.Reach)[Lane].isZero())
      continue;
    Address At = Address::decode(Each.Offset);
    if (At.In != Space::Global &&
        At.Object < (At.In == Space::Local ? SlotCount : Objects.size()))
      return At;
  }
  return std::nullopt;
}

/// What fieldOf takes as the size of a type.
static uint64_t aggregateSize(const Type *Of) {
  if (!isKind(Of, TypeKind::Record) && !isKind(Of, TypeKind::Array))
    return 0;
  return Of->Size ? Of->Size : UINT32_MAX;
}

Value blankRecord(uint64_t Seed) {
  // With a field, a store to its start is not taken to be to all of it.
  Value Whole = unknown(Seed);
  return withField(Whole, 0, 0, fieldOf(Whole, 0, 0));
}

/// Whether an access to a variable is to all of it, and not to a first part.
static bool isWhole(const Node &At) {
  return At.Kind == NodeKind::VariableRef &&
         !isKind(At.Var->Of, TypeKind::Reference);
}

Value Interpreter::load(const Node &At, const Value &Pointer, const Type *Of) {
  std::optional<Address> From = targetOf(Pointer);
  if (From && From->In == Space::Local) {
    Value Whole = slot(From->Object) ? slot(From->Object) : unknown(++Seeds);
    if (!Pointer->constant())
      return recall(Pointer, Of, opaque(4, {Whole, Pointer}, FromMemory));
    bool IsSet = !Whole->Fields.empty();
    if (isWhole(At) || (From->Byte == 0 && !IsSet &&
                        At.Kind != NodeKind::Member && !aggregateSize(Of)))
      return Whole;
    Value Part = fieldOf(Whole, From->Byte, aggregateSize(Of));
    return IsSet ? Part : sampleOr(Part, Of);
  }
  if (Of->IsVolatile)
    Progress.poll({&At, Pointer, Now.Reach, Arms});
  if (!From) {
    noteIfLost(At, Pointer);
    if (Value Entry = lookUp(Pointer, Of))
      return Entry;
    return recall(Pointer, Of,
                  sampleOr(contentsOf(mix(Barriers, 5), Pointer), Of));
  }
  access(At, Pointer, sizeOf(Of), Access::Read);
  return recall(Pointer, Of,
                loadShared(Pointer, Objects[From->Object], sizeOf(Of)));
}

/// A store under an unknown index leaves alone the addresses that are kept
/// before or after its array.
static Value withUnknownPart(const Value &Whole, const Node &At, Address To,
                             const Value &Pointer, const Value &New) {
  const Node *Element = &At;
  while (Element->Kind == NodeKind::Member)
    Element = (*Element)[0];
  uint64_t Extent =
      Element->Kind == NodeKind::Index ? aggregateSize((*Element)[0]->Of) : 0;
  Value Changed = opaque(6, {Whole, Pointer, New}, FromMemory);
  if (!(Changed->Origins & HidesAddress))
    return Changed;
  if (!holdsAddress(New) && !(Whole->Origins & HidesAddress))
    Changed = withoutOrigins(Changed, HidesAddress);
  for (const auto &[Offset, Field] : Whole->Fields)
    if (holdsAddress(Field) &&
        (!holdsAddress(New) ||
         (Extent != 0 && uint64_t(Offset - To.Byte) >= Extent)))
      Changed = withField(Changed, Offset, 0, Field);
  return Changed;
}

void Interpreter::storeLocal(const Node &At, const Value &Pointer, Address To,
                             const Type *Of, Value New) {
  if (Pointer->isUniform() && !Pointer->constant() && holdsAddress(New))
    remember(Pointer, New);
  Value &Whole = slot(To.Object);
  if (!Whole)
    Whole = unknown(++Seeds);
  // What a reference or a pointer stores to may be a plain variable.
  bool IsPlain = To.Byte == 0 && Whole->Fields.empty() &&
                 At.Kind != NodeKind::Member && !aggregateSize(Of) &&
                 !(At.Kind == NodeKind::Index && aggregateSize(At[0]->Of));
  if (!Pointer->constant())
    Whole = withUnknownPart(Whole, At, To, Pointer, New);
  else if (isWhole(At) || IsPlain)
    Whole = std::move(New);
  else
    Whole = withField(Whole, To.Byte, aggregateSize(Of), New);
  Work += 4 * Whole->Fields.size();
}

void Interpreter::store(const Node &At, const Value &Pointer, const Type *Of,
                        Value New) {
  std::optional<Address> To = targetOf(Pointer);
  if (To && To->In == Space::Local)
    return storeLocal(At, Pointer, *To, Of, std::move(New));
  if (!isKind(Of, TypeKind::Floating) &&
      (isKind(Of, TypeKind::Pointer) ||
       (holdsAddress(New) &&
        (!isKind(Of, TypeKind::Integer) || isSharedAddress((*New)[0])))))
    remember(Pointer, New);
  if (To || Of->IsVolatile)
    Progress.store({&At, Pointer, Now.Reach, Arms});
  if (!To) {
    noteIfLost(At, Pointer);
    return emit({Pointer, New});
  }
  access(At, Pointer, sizeOf(Of), Access::Write, New->constant());
  storeShared(Pointer, Objects[To->Object], sizeOf(Of), New);
}

static auto wordsOf(int64_t Offset, unsigned Size) {
  constexpr unsigned MaxBytes = 256;
  return seq_inclusive(Offset / 4, (Offset + std::min(Size, MaxBytes) - 1) / 4);
}

Value Interpreter::loadShared(const Value &Pointer, const SharedObject &From,
                              unsigned Size) {
  if (!Guards)
    return contentsOf(mix(From.Stores, 7), Pointer);
  return generate(
      Pointer->Lanes.size(), Pointer->Origins | FromMemory | Scattered,
      [&](unsigned Lane) {
        const Term &At = (*Pointer)[Lane];
        uint64_t Hash =
            mix(At.hash(), At.isKnown() ? From.Smear : From.History);
        if (At.isKnown() && Address::decode(At.Offset).In == Space::Shared)
          for (int64_t Word : wordsOf(At.Offset, Size))
            Hash = mix(Hash, SharedWords.lookup(Word));
        return Term{Hash, 0};
      });
}

void Interpreter::storeShared(const Value &Pointer, SharedObject &To,
                              unsigned Size, const Value &New) {
  ++To.Stores;
  if (!Guards)
    return;
  Value Stored = opaque(8, {Pointer, New, Now.Reach});
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    int64_t Reach = (*Now.Reach)[Lane].Offset;
    if (Reach == 0)
      continue;
    const Term &At = (*Pointer)[Lane];
    uint64_t Hash = (*Stored)[Lane].Unknown;
    To.History = mix(To.History, Hash);
    if (!At.isKnown() || Address::decode(At.Offset).In != Space::Shared) {
      To.Smear = mix(To.Smear, Hash);
      continue;
    }
    // Only a store that every trip makes leaves no trace of what was there.
    bool Replaces =
        Size % 4 == 0 && (Reach == 1 || Reach == (*Certain)[Lane].Offset);
    for (int64_t Word : wordsOf(At.Offset, Size)) {
      uint64_t &Cell = SharedWords[Word];
      Cell = mix(Hash, Replaces ? 0 : Cell);
    }
  }
}

/// Adds what the threads here send out of the block to the run's output.
void Interpreter::emit(ArrayRef<Value> Values) {
  if (!Guards)
    return;
  Value All = opaque(9, Values);
  for (unsigned Lane = 0; Lane != Threads; ++Lane)
    if (int64_t Reach = (*Now.Reach)[Lane].Offset)
      Result.Output = mix(Result.Output + Reach, (*All)[Lane].Unknown);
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
void Interpreter::noteFit(const Access &New, bool IsFirst) {
  const Term &Last = New.Touches.back().Where;
  int64_t &Filled = Objects[Address::decode(Last.Offset).Object].Filled;
  if (New.Does == Access::Read) {
    bool IsPastEnd = Filled != 0 && New.Touches[0].Where.Offset >= Filled;
    Result.ReadsPastEnd |= IsPastEnd;
    Result.DependsOnBlockSize |= IsPastEnd;
    return;
  }
  Filled =
      Last.isKnown() ? std::max(Filled, Last.Offset + New.Size) : INT64_MAX;
  if ((Setting.ShapeIsGuess || Setting.Sample) && New.Does == Access::Write &&
      IsFirst)
    Result.Misfits += hasCollision(New);
}

void Interpreter::access(const Node &At, const Value &Pointer, unsigned Size,
                         Access::Mode Does, std::optional<int64_t> Stored) {
  ++Events;
  if (Does == Access::Read)
    Result.Facts.SharedReads.insert(&At);
  // The unknowns of a later trip would only blur what the first ones showed.
  auto [Seen, IsNew] = SeenAccesses.try_emplace(&At, LaterTrip);
  if (IsSelfOrdered || (LaterTrip != 0 && Seen->second != LaterTrip) ||
      isStopped())
    return;

  Access New{{&At, Calls}, Does, Pointer, Size, Now.Reach, Arms};
  New.Stored = Stored;
  New.MayRepeat = InUnsureTrip;
  for (const Choice &Each : Pointer->Choices) {
    if (any_of(Each.Given, [&](Term T) { return contradicts(Now.Known, T); }))
      continue;
    Draft Chosen = new ValueData(*apply(Operator::Add, Pointer, Each.Shift));
    Chosen->Base = Pointer->Base + (*Each.Shift)[0].Unknown;
    Access One = New;
    One.Where = Chosen;
    One.IsChoice = true;
    SaveAndRestore Assuming(Now.Known);
    append_range(Now.Known, Each.Given);
    if (addAccess(std::move(One), false))
      append_range(Now.Open.back().Given, Each.Given);
  }
  addAccess(std::move(New), IsNew);
}

/// Puts the first slot that each could be in the place of the selected ones.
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
bool Interpreter::addAccess(Access New, bool IsFirst) {
  Value Pointer = New.Where;
  bool IsPicked = New.Path.At->Kind == NodeKind::Index &&
                  Pointer->isUniform() && (Pointer->Origins & FromMemory) &&
                  (*Pointer)[0].Unknown != Pointer->Base;
  // Only samples can show whether each thread selects from a part of its own.
  bool AwaitsSamples = (Pointer->Origins & Spread) && Setting.Root->IsKernel &&
                       !Setting.IsSampled;
  bool IsScattered = (Pointer->Origins & Scattered) && !AwaitsSamples;
  New.Touches.reserve(Threads);
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    Term Where = (*Pointer)[Lane];
    Address In = Address::decode(Where.Offset);
    if ((*Now.Reach)[Lane].isZero() || In.In != Space::Shared ||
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
    Result.ReadsPastEnd |= New.Does == Access::Read && !New.IsChoice;
    return false;
  }
  uint64_t First = New.Touches[0].Where.Unknown;
  New.IsGuess = IsPicked || (IsScattered && any_of(New.Touches, [&](auto &T) {
                               return T.Where.Unknown != First;
                             }));
  Result.HasUnknownParts |= AwaitsSamples;
  Result.HasUnknownOffsets |= Pointer->Stride != 0;
  if (New.IsGuess)
    guessSlots(
        New, Objects[Address::decode(New.Touches[0].Where.Offset).Object].Size);
  if (!New.IsChoice)
    noteFit(New, IsFirst);
  Races.add(std::move(New), Now.Open, Now.Known);
  return true;
}

} // namespace wavelift::lockstep
