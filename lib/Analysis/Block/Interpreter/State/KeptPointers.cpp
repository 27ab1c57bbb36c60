#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

KeptPointers::KeptPointers(Interpreter &All)
    : Threads(All.Run.Threads), Flow(All.Flow), Stack(All.Stack),
      Shared(All.Shared) {}

/// Where the first element is, for a pointer that has an unknown index.
static Term firstPlaceOf(const Value &Pointer, unsigned Lane) {
  return {Pointer->Base, (*Pointer)[Lane].Offset};
}

void KeptPointers::remember(const Value &Pointer, const Value &New) {
  for (const auto &[Offset, Field] : New->Fields)
    remember(advance(Pointer, known(Offset), 1), Field);
  bool IsAddress = holdsAddress(New);
  if (!New->Fields.empty() || (!IsAddress && Kept.empty()))
    return;
  std::optional<Address> In = Shared.targetOf(Pointer);
  if (IsAddress && In && In->In == Space::Shared)
    HoldersOfAddresses.insert(In->Object);
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    if ((*Flow.now().Active)[Lane].isZero())
      continue;
    Term Place = (*Pointer)[Lane];
    if (!IsAddress) {
      Kept.erase(Place);
      continue;
    }
    // Each thread has local memory of its own, at the same addresses.
    Value One = In && In->In == Space::Local
                    ? New
                    : generate(1, New->Origins & HidesAddress,
                               [&](unsigned) { return (*New)[Lane]; });
    Kept.try_emplace(firstPlaceOf(Pointer, Lane), One);
    Kept[Place] = One;
    if (Pointer->isUniform())
      return;
  }
}

/// The address that was stored at a place; null if none was.
Value KeptPointers::keptAt(Term Place) {
  Address At = Address::decode(Place.Offset);
  if (At.In == Space::Local && Place.isKnown() &&
      At.Object < Stack.slotCount() && Stack.slot(At.Object))
    if (Value Field = fieldOf(Stack.slot(At.Object), At.Byte, 0);
        holdsAddress(Field))
      return Field;
  auto Found = Kept.find(Place);
  return Found == Kept.end() ? nullptr : Found->second;
}

/// An unknown index is taken to pick the first entry, moved by an unknown: so
/// accesses meet if their indices are equal, and not otherwise.
Value KeptPointers::recallScalar(const Value &Pointer) {
  bool IsFound = true;
  uint8_t Origins = Pointer->Origins & (FromThreadIndex | Scattered);
  unsigned Count = Shared.targetOf(Pointer) ? Threads : Pointer->Lanes.size();
  Value Found = generate(Count, Origins, [&](unsigned Lane) {
    Term Place = (*Pointer)[Lane];
    Value Exact = IsFound ? keptAt(Place) : nullptr;
    Value Entry =
        Exact || !IsFound ? Exact : keptAt(firstPlaceOf(Pointer, Lane));
    if (!Entry || (Entry->Origins & HidesAddress)) {
      IsFound &= !Entry && (*Flow.now().Active)[Lane].isZero();
      Origins |= Entry ? HidesAddress : 0;
      return Term{};
    }
    Term Stored = (*Entry)[Lane];
    Stored.Unknown += Exact ? 0 : Place.hash();
    return Stored;
  });
  if (Origins & HidesAddress)
    return opaque(4, Pointer, HidesAddress);
  return IsFound && holdsAddress(Found) ? Found : nullptr;
}

Value KeptPointers::recall(const Value &Pointer, const Type *Of, Value Plain) {
  if (Kept.empty() && !(Plain->Origins & HidesAddress))
    return Plain;
  if (isKind(Of, TypeKind::Record)) {
    constexpr uint64_t MaxBytes = 256;
    for (uint64_t At = 0; At + 8 <= std::min(Of->Size, MaxBytes); At += 8)
      if (Value Field = recallScalar(advance(Pointer, known(At), 1)))
        Plain = withField(Plain, At, 0, Field);
    return Plain;
  }
  if (isKind(Of, TypeKind::Floating) || sizeOf(Of) < 4)
    return Plain;
  if (Value Found = recallScalar(Pointer))
    return Found;
  std::optional<Address> In = Shared.targetOf(Pointer);
  bool MayBeOne = In && In->In == Space::Shared && Pointer->Stride != 0 &&
                  HoldersOfAddresses.contains(In->Object);
  return MayBeOne ? opaque(4, Plain, HidesAddress) : Plain;
}

} // namespace wavelift::lockstep
