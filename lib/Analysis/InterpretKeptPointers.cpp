// Addresses of shared memory that are themselves kept in memory: in a table of
// pointers, in a shared record or in a closure. Where one cannot be followed,
// what derives from it is marked, and an access through that is reported.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

void Interpreter::noteGap(const Node &At, StringRef Reason) {
  // Code that failed to parse is reported as that. A helper's pointer
  // parameters are only assumed to be to shared memory.
  if (Frames.back().Running->Body->HasErrors ||
      all_of(Objects, [](auto &Object) { return Object.IsAssumed; }))
    return;
  std::vector<Unanalysed> &Gaps = Result.Facts.Failures;
  if (none_of(Gaps, [&](auto &Gap) { return Gap.Reason == Reason; }))
    Gaps.push_back({Setting.Root, &At, Reason, true});
}

void Interpreter::noteIfLost(const Node &At, const Value &Pointer) {
  if ((Pointer->Origins & HidesAddress) && !isStopped() &&
      !SeenAccesses.contains(&At))
    noteGap(At, "a pointer to shared memory could not be followed");
}

/// Where the first element is, for a pointer that has an unknown index.
static Term firstPlaceOf(const Value &Pointer, unsigned Lane) {
  return {Pointer->Base, (*Pointer)[Lane].Offset};
}

void Interpreter::remember(const Value &Pointer, const Value &New) {
  for (const auto &[Offset, Field] : New->Fields)
    remember(advance(Pointer, known(Offset), 1), Field);
  bool IsAddress = holdsAddress(New);
  if (!New->Fields.empty() || (!IsAddress && Kept.empty()))
    return;
  std::optional<Address> In = targetOf(Pointer);
  if (IsAddress && In && In->In == Space::Shared)
    Objects[In->Object].KeepsAddresses = true;
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    if ((*Now.Reach)[Lane].isZero())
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
Value Interpreter::keptAt(Term Place) {
  Address At = Address::decode(Place.Offset);
  if (At.In == Space::Local && Place.isKnown() && At.Object < SlotCount &&
      slot(At.Object))
    if (Value Field = fieldOf(slot(At.Object), At.Byte, 0); holdsAddress(Field))
      return Field;
  auto Found = Kept.find(Place);
  return Found == Kept.end() ? nullptr : Found->second;
}

/// An unknown index is taken to pick the first entry, moved by an unknown: so
/// accesses meet if their indices are equal, and not otherwise.
Value Interpreter::recallScalar(const Value &Pointer) {
  bool IsFound = true;
  uint8_t Origins = Pointer->Origins & (FromThreadIndex | Scattered);
  unsigned Count = targetOf(Pointer) ? Threads : Pointer->Lanes.size();
  Value Found = generate(Count, Origins, [&](unsigned Lane) {
    Term Place = (*Pointer)[Lane];
    Value Exact = IsFound ? keptAt(Place) : nullptr;
    Value Entry =
        Exact || !IsFound ? Exact : keptAt(firstPlaceOf(Pointer, Lane));
    if (!Entry || (Entry->Origins & HidesAddress)) {
      IsFound &= !Entry && (*Now.Reach)[Lane].isZero();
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

/// What a load gives, if the addresses that were stored tell more than
/// \p Plain does.
Value Interpreter::recall(const Value &Pointer, const Type *Of, Value Plain) {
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
  std::optional<Address> In = targetOf(Pointer);
  bool MayBeOne = In && In->In == Space::Shared && Pointer->Stride != 0 &&
                  Objects[In->Object].KeepsAddresses;
  return MayBeOne ? opaque(4, Plain, HidesAddress) : Plain;
}

static void forEachUse(const Function *Lambda,
                       function_ref<void(const Variable &)> Visit) {
  forEachNode(Lambda ? Lambda->Body : nullptr, [&](const Node &N) {
    if (N.Kind == NodeKind::VariableRef)
      Visit(*N.Var);
    else if (N.Kind == NodeKind::Lambda)
      forEachUse(N.Callee, Visit);
  });
}

/// A closure's first field is its index in Closures.
Value Interpreter::makeClosure(const Node &Lambda) {
  for (const Node *Capture : Lambda.Children)
    declare(*Capture);
  Closure New{self()};
  forEachUse(Lambda.Callee, [&](const Variable &Var) {
    if (std::optional<unsigned> Index = findSlot(Var); Index && slot(*Index))
      New.Captures.try_emplace(&Var, slot(*Index));
  });
  Closures.push_back(std::move(New));
  return withField(unknown(Lambda.Site.Begin), 0, 0,
                   known(Closures.size() - 1));
}

/// Gives the innermost frame what its closure took from frames that are gone.
void Interpreter::openClosure(const Value &Object) {
  std::optional<Address> At = targetOf(Object);
  Frames.back().This = nullptr;
  if (!At || At->In != Space::Local || !slot(At->Object))
    return;
  std::optional<int64_t> Id =
      fieldOf(slot(At->Object), At->Byte, 0)->constant();
  if (!Id || uint64_t(*Id) >= Closures.size())
    return;
  Frames.back().This = Closures[*Id].This;
  for (const auto &[Var, Captured] : Closures[*Id].Captures)
    if (!findSlot(*Var))
      slot(slotFor(Var)) = Captured;
}

} // namespace wavelift::lockstep
