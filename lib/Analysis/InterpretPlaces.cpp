// The objects that expressions designate.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

bool isAddress(const Type *T) {
  return isKind(T, TypeKind::Pointer) || isKind(T, TypeKind::Array);
}

bool isObject(const Node &N) {
  switch (N.Kind) {
  case NodeKind::VariableRef:
  case NodeKind::Member:
  case NodeKind::Index:
    return true;
  case NodeKind::Unary:
    return N.Op == Operator::Dereference;
  case NodeKind::Unknown:
    return isKind(N.Of, TypeKind::Array) && N.Children.size() == 2;
  case NodeKind::Call:
    return N.Callee ? isKind(N.Callee->Returns, TypeKind::Reference)
                    : isLibraryObject(N);
  default:
    return false;
  }
}

Value Interpreter::addressOfVariable(const Variable &Var) {
  if (Var.Class == Storage::Shared)
    return sharedObject(&Var, {Var.Name, Var.Of->Size});
  if (Var.Class == Storage::DynamicShared) {
    Value Start = sharedObject(nullptr, {});
    Objects[ObjectIds[nullptr]].Name = Var.Name;
    return Start;
  }
  if (Var.Class == Storage::Global) {
    noteTable(Var, Var.Init);
    return unknown(hashText(Var.Key));
  }
  std::optional<unsigned> Found = findSlot(Var);
  unsigned Index = Found ? *Found : slotFor(&Var);
  if (!isKind(Var.Of, TypeKind::Reference))
    return addressOfSlot(Index);
  return slot(Index) ? slot(Index) : unknown(++Seeds);
}

Value Interpreter::addressOfElement(const Node &Index) {
  if (isLibraryObject(Index))
    return addressOfLibraryObject(Index);
  const Type *Sequence = typeOf(*Index[0]);
  Value Start = evaluate(Index[0]);
  Value Position = evaluate(Index[1]);
  if (Sequence->Kind == TypeKind::Record)
    return opaque(3, {Start, Position});
  int64_t Size = sizeOf(typeOf(Index));
  if (Setting.ShapeIsGuess && Sequence->Kind == TypeKind::Array &&
      Sequence->Size != 0 && !Position->isUniform())
    Result.Misfits += any_of(seq(Threads), [&](unsigned Lane) {
      const Term &At = (*Position)[Lane];
      return At.isKnown() && !(*Now.Reach)[Lane].isZero() &&
             At.Offset * Size >= int64_t(Sequence->Size);
    });
  return advance(Start, Position, Size);
}

Value Interpreter::addressOf(const Node &N) {
  switch (N.Kind) {
  case NodeKind::VariableRef:
    if (N.IsConstant && N.Var->Class == Storage::Global)
      break;
    return addressOfVariable(*N.Var);
  case NodeKind::Member: {
    // A template that does not place its fields gets made-up places.
    int64_t Offset = N.FieldOffset != -1 ? N.FieldOffset
                                         : (hashText(N.Name) % 4096 + 1) << 16;
    return advance(addressOf(*N[0]), known(Offset), 1);
  }
  case NodeKind::Index:
    return addressOfElement(N);
  case NodeKind::Unary:
    if (N.Op == Operator::Dereference)
      return evaluate(N[0]);
    break;
  case NodeKind::Conditional:
    return evaluateChoice(N, true);
  case NodeKind::Binary:
    if (N.Op != Operator::Comma)
      break;
    evaluate(N[0]);
    return addressOf(*N[1]);
  case NodeKind::Unknown:
    // As in `record.*field`.
    if (!N.Children.empty() && N[0] && isObject(*N[0]) &&
        isKind(N[0]->Of, TypeKind::Record))
      if (Value Whole = addressOf(*N[0]); holdsAddress(Whole))
        return opaque(3, Whole);
    break;
  case NodeKind::Cast:
    // A cast to a reference, as in `reinterpret_cast<float4 &>(cells[i])`.
    if (!N.IsImplicit && isObject(*N[0]) && !isAddress(N.Of) &&
        (N.Of->Kind == TypeKind::Record || Code.text(N.Site).contains('&')))
      return addressOf(*N[0]);
    break;
  case NodeKind::Call:
    if (isObject(N))
      return N.Callee ? call(N) : addressOfLibraryObject(N);
    break;
  default:
    break;
  }
  return temporary(N, evaluate(&N));
}

} // namespace wavelift::lockstep
