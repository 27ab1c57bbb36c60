#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Memory::Memory(Interpreter &All)
    : Setting(All.Run.Setting), Run(All.Run), Flow(All.Flow), Stack(All.Stack),
      Shared(All.Shared), Data(All.Data), Pointers(All.Pointers) {}

void Memory::touch(const Node &At, const Value &Pointer, unsigned Size,
                   Access::Mode Does) {
  std::optional<Address> In = Shared.targetOf(Pointer);
  if (!In)
    return Shared.noteIfLost(At, Pointer);
  if (In->In != Space::Shared)
    return;
  Shared.access(At, Pointer, Size, Does);
  if (Does != Access::Read)
    Data.countStore(In->Object);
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

Value Memory::load(const Node &At, const Value &Pointer, const Type *Of) {
  std::optional<Address> From = Shared.targetOf(Pointer);
  if (From && From->In == Space::Local) {
    Value Whole = Stack.slot(From->Object) ? Stack.slot(From->Object)
                                           : unknown(Run.newSeed());
    if (!Pointer->constant())
      return Pointers.recall(Pointer, Of,
                             opaque(4, {Whole, Pointer}, FromMemory));
    bool IsSet = !Whole->Fields.empty();
    if (isWhole(At) || (From->Byte == 0 && !IsSet &&
                        At.Kind != NodeKind::Member && !aggregateSize(Of)))
      return Whole;
    Value Part = fieldOf(Whole, From->Byte, aggregateSize(Of));
    return IsSet ? Part : Run.sampleOr(Part, Of);
  }
  if (Of->IsVolatile)
    Run.Progress.poll(signal(At, Pointer, known(0)));
  if (!From)
    return loadGlobal(At, Pointer, Of);
  Shared.access(At, Pointer, sizeOf(Of), Access::Read);
  return withOrigins(
      Pointers.recall(Pointer, Of,
                      Data.loadShared(Pointer, From->Object, sizeOf(Of))),
      Of->IsVolatile ? Polled : 0);
}

Value Memory::loadGlobal(const Node &At, const Value &Pointer, const Type *Of) {
  Shared.noteIfLost(At, Pointer);
  if (Value Entry = lookUp(Pointer, Of))
    return Entry;
  Value Loaded = contentsOf(mix(Shared.barriers(), 5), Pointer);
  if (Of->IsVolatile)
    Shared.accessGlobal(At, Pointer, sizeOf(Of), Access::Read);
  // What this kernel stores to at a fixed place, another block may change.
  bool MayChange =
      Of->IsVolatile ||
      (Pointer->isUniform() && Written.contains((*Pointer)[0].hash() >> 1));
  return Pointers.recall(Pointer, Of,
                         MayChange ? withOrigins(Loaded, Polled)
                                   : Run.sampleOr(Loaded, Of));
}

Signal Memory::signal(const Node &At, const Value &Pointer,
                      const Value &Stored) const {
  return {
      {&At, Stack.calls()}, Pointer, Flow.now().Active, Flow.arms(), Stored};
}

void Memory::noteGlobalStore(const Value &Pointer) {
  if (Pointer->isUniform())
    Written.insert((*Pointer)[0].hash() >> 1);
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

void Memory::storeLocal(const Node &At, const Value &Pointer, Address To,
                        const Type *Of, Value New) {
  if (Pointer->isUniform() && !Pointer->constant() && holdsAddress(New))
    Pointers.remember(Pointer, New);
  Value &Whole = Stack.slot(To.Object);
  if (!Whole)
    Whole = unknown(Run.newSeed());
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
  Run.charge(4 * Whole->Fields.size());
}

void Memory::store(const Node &At, const Value &Pointer, const Type *Of,
                   Value New) {
  std::optional<Address> To = Shared.targetOf(Pointer);
  if (To && To->In == Space::Local)
    return storeLocal(At, Pointer, *To, Of, std::move(New));
  if (!isKind(Of, TypeKind::Floating) &&
      (isKind(Of, TypeKind::Pointer) ||
       (holdsAddress(New) &&
        (!isKind(Of, TypeKind::Integer) || isSharedAddress((*New)[0])))))
    Pointers.remember(Pointer, New);
  Run.Progress.store(signal(At, Pointer, New));
  if (!To) {
    noteGlobalStore(Pointer);
    if (Of->IsVolatile)
      Shared.accessGlobal(At, Pointer, sizeOf(Of), Access::Write,
                          New->constant());
    Shared.noteIfLost(At, Pointer);
    return Data.emit({Pointer, New});
  }
  Shared.access(At, Pointer, sizeOf(Of), Access::Write, New->constant());
  Data.storeShared(Pointer, To->Object, sizeOf(Of), New);
}

void Memory::noteTable(const Variable &Var, const Node *Init) {
  const Type *Of = Var.Of;
  while (isKind(Of, TypeKind::Array))
    Of = Of->Element;
  if (Init && Init->Kind == NodeKind::InitList &&
      isKind(Of, TypeKind::Integer) &&
      (Var.Of->IsConst || Of->IsConst || Setting.IsSampled))
    Tables.try_emplace((*unknown(hashText(Var.Key)))[0].Unknown, Init);
}

static std::optional<int64_t> entryAt(const Node &List, int64_t Byte) {
  int64_t Size = sizeOf(List.Of->Element);
  if (Byte < 0 || Byte / Size >= int64_t(List.Children.size()))
    return std::nullopt;
  const Node &Entry = *List[Byte / Size];
  if (Entry.Kind == NodeKind::InitList)
    return entryAt(Entry, Byte % Size);
  return Entry.IsConstant ? std::optional(Entry.Value) : std::nullopt;
}

/// Null unless every thread that is here reads a known entry of a table.
Value Memory::lookUp(const Value &Pointer, const Type *Of) const {
  const Node *Table =
      Tables.empty() ? nullptr : Tables.lookup((*Pointer)[0].Unknown);
  if (!Table || !isKind(Of, TypeKind::Integer) || Pointer->unknownsDiffer())
    return nullptr;
  bool IsKnown = true;
  Value Found =
      generate(Pointer->Lanes.size(), Pointer->Origins, [&](unsigned Lane) {
        std::optional<int64_t> Entry = entryAt(*Table, (*Pointer)[Lane].Offset);
        IsKnown &= Entry || (!Pointer->isUniform() &&
                             (*Flow.now().Active)[Lane].isZero());
        return Term{0, Entry.value_or(0)};
      });
  return IsKnown ? Found : nullptr;
}

} // namespace wavelift::lockstep
