// Expressions other than calls.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

uint64_t sizeOf(const Type *T) {
  // Stand-ins for what a template leaves open.
  constexpr uint64_t AnyScalar = 4;
  constexpr uint64_t AnyExtent = 1024;
  if (T && T->Size != 0)
    return T->Size;
  return isKind(T, TypeKind::Array) ? AnyExtent * sizeOf(T->Element)
                                    : AnyScalar;
}

const Type *typeOf(const Node &N) {
  if (!isKind(N.Of, TypeKind::Unknown))
    return N.Of;
  const Type *From = nullptr;
  if (N.Kind == NodeKind::Index || N.Op == Operator::Dereference)
    From = typeOf(*N[0])->Element;
  else if (N.Kind == NodeKind::Binary && N.Op <= Operator::Sub &&
           typeOf(*N[0])->Element)
    From = typeOf(*N[0]);
  return From ? From : N.Of;
}

Value Interpreter::evaluate(const Node *N) {
  if (!N || isStopped())
    return known(0);
  if (N->IsConstant && N->Op != Operator::Comma)
    return known(N->Value);
  Value V;
  if (!isObject(*N))
    V = evaluateBare(*N);
  else if (V = addressOf(*N); !isKind(typeOf(*N), TypeKind::Array))
    V = load(*N, V, typeOf(*N));
  Work += 32 + V->Lanes.size();
  return V;
}

Value Interpreter::evaluateBare(const Node &N) {
  switch (N.Kind) {
  case NodeKind::Literal:
    if (N.Of->Kind == TypeKind::Pointer)
      return known(0);
    if (N.Name.empty())
      return unknown(hashText(N.Spelled ? Code.text(N.Spelled) : ""));
    return sampleOr(unknown(hashText(N.Name)), N.Of);
  case NodeKind::FunctionRef: {
    int64_t Id = hashText(N.Callee ? N.Callee->Key : N.Name) >> 16;
    FunctionPointers[Id] = N.Callee;
    return known(Id);
  }
  case NodeKind::This:
    return self();
  case NodeKind::Builtin:
    return evaluateBuiltin(N);
  case NodeKind::Unary:
    return evaluateUnary(N);
  case NodeKind::Binary: {
    if (N.Op == Operator::LogicalAnd || N.Op == Operator::LogicalOr)
      return evaluateChoice(N, false);
    if (Value Holds = evaluateFromNumbers(N))
      return Holds;
    Value Left = evaluate(N[0]);
    return operate(N, Left, evaluate(N[1]));
  }
  case NodeKind::Assign:
    return assign(N);
  case NodeKind::Conditional:
    return evaluateChoice(N, false);
  case NodeKind::Cast:
    return evaluateCast(N);
  case NodeKind::Call:
    return call(N);
  case NodeKind::InitList:
    return evaluateList(N);
  case NodeKind::Lambda:
    return makeClosure(N);
  default:
    return evaluateOther(N);
  }
}

Value Interpreter::evaluateOther(const Node &N) {
  if (N.Name == "new") {
    Value Place = evaluate(N[0]);
    if (N[1] && N.Of->Element)
      store(N, Place, N.Of->Element, evaluate(N[1]));
    return Place;
  }
  // `({ ...; last; })` has the value of its last statement.
  if (N.Children.size() == 1 && N[0] && N[0]->Kind == NodeKind::Block &&
      !N[0]->Children.empty() && N[0]->Children.back()->isExpression()) {
    for (const Node *Each : N[0]->Children.drop_back())
      execute(Each);
    return evaluate(N[0]->Children.back());
  }
  SmallVector<Value> Parts;
  for (const Node *Child : N.Children)
    if (Child && Child->isExpression())
      Parts.push_back(evaluate(Child));
    else if (Child)
      executeBare(*Child);
  return opaque(N.Site.Begin, Parts);
}

Value Interpreter::self() const {
  for (const Frame &Each : reverse(Frames))
    if (Each.This)
      return Each.This;
  return known(0);
}

Value Interpreter::evaluateBuiltin(const Node &N) {
  if (N.Name == "wavelift::warpSize")
    return known(32);
  if (N.Name == "warpSize") {
    Result.ReadsWarpSize = true;
    return known(Setting.WarpSize);
  }
  auto [Name, Field] = N.Name.split('.');
  if (Name == "blockDim")
    for (const Node *Up = N.Parent; Up && Up->isExpression(); Up = Up->Parent)
      Result.DependsOnBlockSize |=
          Up->Parent && Up->Parent->Kind == NodeKind::If &&
          Up == conditionOf(*Up->Parent) && Up->Children.size() == 2 &&
          ((*Up)[0]->IsConstant || (*Up)[1]->IsConstant);
  Value &Whole = Builtins[Name];
  if (!Whole) {
    Whole = unknown(hashText(Name));
    unsigned Below = 1;
    for (auto [Axis, Extent] : enumerate(Setting.Shape)) {
      if (Name == "blockDim")
        Whole = withField(Whole, 4 * Axis, 0, known(Extent));
      if (Name == "blockIdx" && Setting.IsSampled)
        Whole = withField(Whole, 4 * Axis, 0, known(0));
      if (Name == "threadIdx")
        Whole = withField(Whole, 4 * Axis, 0, perThread([&](unsigned Lane) {
                            return Term{0, Lane / Below % Extent};
                          }));
      Below *= Extent;
    }
  }
  return Field.empty() ? Whole : fieldOf(Whole, 4 * (Field[0] - 'x'), 0);
}

Value Interpreter::evaluateUnary(const Node &N) {
  switch (N.Op) {
  case Operator::AddressOf:
    return N[0]->Kind == NodeKind::FunctionRef ? evaluate(N[0])
                                               : addressOf(*N[0]);
  case Operator::Not:
    return negation(truth(evaluate(N[0])));
  case Operator::Negate:
  case Operator::Complement:
    return wrap(apply(Operator::Sub, known(N.Op == Operator::Negate ? 0 : -1),
                      evaluate(N[0])),
                *N.Of);
  default:
    break;
  }
  bool IsUp = N.Op == Operator::PreIncrement || N.Op == Operator::PostIncrement;
  const Type *Of = typeOf(*N[0]);
  Value Where = addressOf(*N[0]);
  Value Old = load(*N[0], Where, Of);
  Value New = isAddress(Of)
                  ? advance(Old, known(IsUp ? 1 : -1), sizeOf(Of->Element))
                  : wrap(apply(Operator::Add, Old, known(IsUp ? 1 : -1)), *Of);
  store(*N[0], Where, Of, New);
  return N.Op <= Operator::PreDecrement ? New : Old;
}

/// `?:`, `&&` and `||`, whose operands only some threads evaluate.
Value Interpreter::evaluateChoice(const Node &N, bool WantsAddress) {
  Value Truth = truth(evaluate(N[0]));
  Value Then = truth(known(1));
  Value Else = truth(known(0));
  auto Operand = [&](const Node *Side) {
    if (N.Kind != NodeKind::Conditional)
      return truth(evaluate(Side));
    return WantsAddress ? addressOf(*Side) : evaluate(Side);
  };
  std::array<bool, 2> Ran{};
  branch(
      N, Truth,
      [&] {
        Ran[0] = true;
        if (N.Op != Operator::LogicalOr)
          Then = Operand(N[1]);
      },
      [&] {
        Ran[1] = true;
        if (N.Op != Operator::LogicalAnd)
          Else = Operand(N.Children.back());
      });
  if (Truth->Stride != 0 && Ran[0] != Ran[1] && Truth->isUniform())
    return Ran[0] ? Then : Else;
  Value Chosen = select(Truth, Then, Else);
  if ((Chosen->Origins | Truth->Origins) == Chosen->Origins)
    return Chosen;
  Draft Marked = new ValueData(*Chosen);
  Marked->Origins |= Truth->Origins;
  return Marked;
}

Value Interpreter::evaluateCast(const Node &N) {
  if (Value Whole = evaluateFromNumbers(N))
    return Whole;
  Value V = evaluate(N[0]);
  bool FromFloat = N[0]->Of->Kind == TypeKind::Floating;
  switch (N.Of->Kind) {
  case TypeKind::Bool:
    return truth(V);
  case TypeKind::Integer:
    return FromFloat ? opaque(1, V) : wrap(V, *N.Of);
  case TypeKind::Floating:
    return FromFloat ? V : opaque(2, V);
  default:
    return V;
  }
}

Value Interpreter::evaluateList(const Node &N) {
  constexpr size_t MaxElements = 64;
  bool IsAggregate =
      N.Of->Kind == TypeKind::Record || N.Of->Kind == TypeKind::Array;
  if (!IsAggregate && N.Children.size() == 1)
    return evaluate(N[0]);
  Value Whole = unknown(N.Site.Begin);
  for (auto [I, Element] : enumerate(N.Children)) {
    Value Part = evaluate(Element);
    // An array that exists already is not copied: it decays to a pointer.
    bool MakesArray =
        isKind(Element->Of, TypeKind::Array) &&
        is_contained({NodeKind::InitList, NodeKind::Literal, NodeKind::Unknown},
                     Element->Kind);
    bool IsScalar = !isKind(Element->Of, TypeKind::Record) && !MakesArray;
    Whole = Element->FieldOffset < 0 || I >= MaxElements
                ? opaque(I, {Whole, Part})
                : withField(Whole, Element->FieldOffset,
                            IsScalar ? 0 : sizeOf(Element->Of), Part);
  }
  return Whole;
}

/// The binary operator of a Binary or of a compound Assign.
Value Interpreter::operate(const Node &N, const Value &Left,
                           const Value &Right) {
  const Type *A = typeOf(*N[0]);
  const Type *B = typeOf(*N[1]);
  if (N.Op == Operator::Comma)
    return Right;
  if (N.Op <= Operator::Sub && isAddress(A) && isAddress(B))
    return apply(Operator::Div, apply(N.Op, Left, Right),
                 known(sizeOf(A->Element)));
  if (N.Op <= Operator::Sub && isAddress(A))
    return advance(Left, Right,
                   (N.Op == Operator::Sub ? -1 : 1) * sizeOf(A->Element));
  if (N.Op == Operator::Add && isAddress(B))
    return advance(Right, Left, sizeOf(B->Element));
  if (A->Kind == TypeKind::Record || B->Kind == TypeKind::Record)
    return opaque(uint64_t(N.Op), {Left, Right});
  Value V =
      apply(N.Op, Left, Right, A->Kind == TypeKind::Integer && !A->IsSigned);
  return N.Of->Kind == TypeKind::Integer ? wrap(V, *N.Of) : V;
}

Value Interpreter::assign(const Node &N) {
  Value New = evaluate(N[1]);
  Value Where = addressOf(*N[0]);
  const Type *Of = typeOf(*N[0]);
  if (N.Op != Operator::None)
    New = operate(N, load(*N[0], Where, Of), New);
  store(*N[0], Where, Of, New);
  return New;
}

void Interpreter::declare(const Node &Declare) {
  const Variable &Var = *Declare.Var;
  const Node *Init = Declare.Children.empty() ? nullptr : Declare[0];
  if (Var.Class == Storage::Global)
    noteTable(Var, Init);
  if (Var.Class != Storage::Local || isStopped())
    return;
  bool HoldsPointers = isKind(Var.Of, TypeKind::Array) &&
                       isKind(Var.Of->Element, TypeKind::Pointer);
  Value V = !Init && HoldsPointers                ? blankRecord(Var.Where.Begin)
            : !Init                               ? unknown(Var.Where.Begin)
            : isKind(Var.Of, TypeKind::Reference) ? addressOf(*Init)
                                                  : evaluate(Init);
  slot(slotFor(&Var)) = V;
}

} // namespace wavelift::lockstep
