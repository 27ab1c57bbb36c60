// A thread's own variables. The scalar parts of a record or an array are kept
// apart for as long as they are only reached at constant offsets.

#include "Proof.h"

using namespace llvm;

namespace wavelift::width {

static bool isAggregate(const Type &Of) {
  return Of.Kind == TypeKind::Record || Of.Kind == TypeKind::Array;
}

Value lookUp(Proof &P, const State &In, Cell Where, const Node &At) {
  if (auto Found = In.Cells.find(Where); Found != In.Cells.end())
    return *Found->second;
  if (Where.Offset < 0)
    return junk(P, {}, At, "this is not set on every path");
  Value Part = lookUp(P, In, {Where.In}, At);
  if (Part.Is != Value::Data)
    return functionOf(P, Part, At);
  // As a product, it is the same each time, and 0 in a record of zeros.
  Polynomial Field = P.Where.unknownFor("field", Where.Offset);
  Part.Number = Part.Number * Field;
  for (Polynomial &Each : Part.Arrays)
    Each = Each * Field;
  if (Part.Pad != 0)
    Part.Padded = Unused;
  return Part;
}

/// Some function of all parts of the variable, and of the place in it.
static Value allOf(Proof &P, Value Address, const Node &At) {
  const Variable *Var = std::exchange(Address.Base, nullptr);
  SmallVector<Value> All{Address, lookUp(P, P.Now, {Var}, At)};
  for (auto Each = P.Now.Cells.lower_bound({Var, 0});
       Each != P.Now.Cells.end() && Each->first.In == Var; ++Each)
    All.push_back(*Each->second);
  return functionOf(P, All, At);
}

/// The one cell that an access touches, if there is one.
static std::optional<Cell> cellAt(const Value &Address, const Type &Of) {
  std::optional<int64_t> Offset = Address.Number.constant();
  const Type &Whole = *Address.Base->Of;
  if (!Offset || *Offset < 0)
    return std::nullopt;
  if (*Offset == 0 && Of.Kind == Whole.Kind && Of.Size == Whole.Size)
    return Cell{Address.Base};
  if (isAggregate(Whole) && !isAggregate(Of))
    return Cell{Address.Base, *Offset};
  return std::nullopt;
}

Value loadLocal(Proof &P, const Value &Address, const Node &At,
                const Type &Of) {
  std::optional<Cell> From = cellAt(Address, Of);
  auto Part = P.Now.Cells.lower_bound({Address.Base, 0});
  bool HasParts = Part != P.Now.Cells.end() && Part->first.In == Address.Base;
  if (!From || (From->Offset == Cell::Whole && HasParts))
    return allOf(P, Address, At);
  return lookUp(P, P.Now, *From, At);
}

void storeLocal(Proof &P, const Value &Address, Value New, const Node &At,
                const Type &Of) {
  std::optional<Cell> To = cellAt(Address, Of);
  if (!To) {
    New = functionOf(P, {New, allOf(P, Address, At)}, At);
    To = {Address.Base};
  }
  if (To->Offset == Cell::Whole)
    P.Now.forget(Address.Base);
  P.Now.set(*To, std::move(New));
}

} // namespace wavelift::width
