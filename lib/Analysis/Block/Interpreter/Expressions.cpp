#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Expressions::Expressions(Interpreter &All)
    : Code(All.Run.Code), Setting(All.Run.Setting), Threads(All.Run.Threads),
      Run(All.Run), Flow(All.Flow), Stack(All.Stack), Shared(All.Shared),
      Store(All.Store), Executor(All.Executor), Caller(All.Caller),
      Library(All.Library), Atomics(All.Atomics) {}

/// Whether it decides which statements run.
static bool isTest(const Node &N) {
  const Node *Whole = &N;
  while (Whole->Parent && (Whole->Parent->Op == Operator::LogicalAnd ||
                           Whole->Parent->Op == Operator::LogicalOr))
    Whole = Whole->Parent;
  return Whole->Parent && conditionOf(*Whole->Parent) == Whole;
}

/// The commonest load needs no address. Null for any other expression.
Value Expressions::valueOfLocal(const Node &N) {
  if (N.Kind != NodeKind::VariableRef || N.Var->Class > Storage::Local ||
      isKind(N.Var->Of, TypeKind::Reference) || isKind(N.Of, TypeKind::Array))
    return nullptr;
  std::optional<unsigned> Index = Stack.findSlot(*N.Var);
  return Index ? Stack.slot(*Index) : nullptr;
}

Value Expressions::evaluate(const Node *N) {
  if (!N || Flow.isStopped())
    return known(0);
  if (N->IsConstant && N->Op != Operator::Comma)
    return known(N->Value);
  Value V;
  if (Value Own = valueOfLocal(*N))
    V = std::move(Own);
  else if (!isObject(*N))
    V = evaluateBare(*N);
  else if (V = addressOf(*N); !isKind(typeOf(*N), TypeKind::Array))
    V = Store.load(*N, V, typeOf(*N));
  Run.charge(32 + V->Lanes.size());
  if (auto [Unknown, Number] = Setting.Divisor;
      Unknown && V->isUniform() && (*V)[0].Unknown == Unknown)
    return known(Number + (*V)[0].Offset);
  return isTest(*N) ? Run.decide(*N, V) : V;
}

Value Expressions::evaluateBare(const Node &N) {
  switch (N.Kind) {
  case NodeKind::Literal:
    if (N.Of->Kind == TypeKind::Pointer)
      return known(0);
    if (N.Name.empty())
      return unknown(hashText(N.Spelled ? Code.text(N.Spelled) : ""));
    return Run.sampleOr(unknown(hashText(N.Name)), N.Of);
  case NodeKind::FunctionRef: {
    int64_t Id = hashText(N.Callee ? N.Callee->Key : N.Name) >> 16;
    FunctionPointers[Id] = N.Callee;
    return known(Id);
  }
  case NodeKind::This:
    return Stack.self();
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
    return Caller.call(N);
  case NodeKind::InitList:
    return evaluateList(N);
  case NodeKind::Lambda:
    return Caller.makeClosure(N);
  default:
    return evaluateOther(N);
  }
}

Value Expressions::evaluateOther(const Node &N) {
  if (N.Name == "new") {
    Value Place = evaluate(N[0]);
    if (N[1] && N.Of->Element)
      Store.store(N, Place, N.Of->Element, evaluate(N[1]));
    return Place;
  }
  // `({ ...; last; })` has the value of its last statement.
  if (N.Children.size() == 1 && N[0] && N[0]->Kind == NodeKind::Block &&
      !N[0]->Children.empty() && N[0]->Children.back()->isExpression()) {
    for (const Node *Each : N[0]->Children.drop_back())
      Executor.execute(Each);
    return evaluate(N[0]->Children.back());
  }
  SmallVector<Value> Parts;
  for (const Node *Child : N.Children)
    if (Child && Child->isExpression())
      Parts.push_back(evaluate(Child));
    else if (Child)
      Executor.executeBare(*Child);
  return opaque(N.Site.Begin, Parts);
}

Value Expressions::evaluateBuiltin(const Node &N) {
  if (N.Name == "wavelift::warpSize")
    return known(32);
  if (N.Name == "warpSize") {
    Run.Result.ReadsWarpSize = true;
    return known(Setting.WarpSize);
  }
  auto [Name, Field] = N.Name.split('.');
  if (Name == "blockDim")
    for (const Node *Up = N.Parent; Up && Up->isExpression(); Up = Up->Parent)
      Run.Result.DependsOnBlockSize |=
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
        Whole = withField(Whole, 4 * Axis, 0, Run.perThread([&](unsigned Lane) {
          return Term{0, Lane / Below % Extent};
        }));
      Below *= Extent;
    }
  }
  return Field.empty() ? Whole : fieldOf(Whole, 4 * (Field[0] - 'x'), 0);
}

Value Expressions::evaluateUnary(const Node &N) {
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
  if (isAtomicObject(N[0]->Of))
    return Atomics.assign(N, known(1));
  bool IsUp = N.Op == Operator::PreIncrement || N.Op == Operator::PostIncrement;
  const Type *Of = typeOf(*N[0]);
  Value Where = addressOf(*N[0]);
  Value Old = Store.load(*N[0], Where, Of);
  Value New = isAddress(Of)
                  ? advance(Old, known(IsUp ? 1 : -1), sizeOf(Of->Element))
                  : wrap(apply(Operator::Add, Old, known(IsUp ? 1 : -1)), *Of);
  Store.store(*N[0], Where, Of, New);
  return N.Op <= Operator::PreDecrement ? New : Old;
}

/// `?:`, `&&` and `||`, whose operands only some threads evaluate.
Value Expressions::evaluateChoice(const Node &N, bool WantsAddress) {
  Value Truth = truth(evaluate(N[0]));
  Value Then = truth(known(1));
  Value Else = truth(known(0));
  auto Operand = [&](const Node *Side) {
    if (N.Kind != NodeKind::Conditional)
      return truth(evaluate(Side));
    return WantsAddress ? addressOf(*Side) : evaluate(Side);
  };
  std::array<bool, 2> Ran{};
  Flow.branch(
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
  return withOrigins(select(Truth, Then, Else), Truth->Origins);
}

Value Expressions::evaluateCast(const Node &N) {
  if (Value Whole = evaluateFromNumbers(N))
    return Whole;
  if (isAtomicObject(N[0]->Of) && !isAtomicObject(N.Of))
    return Atomics.read(N);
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

Value Expressions::evaluateList(const Node &N) {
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

void Expressions::noteDivisor(Operator Op, const Value &Left,
                              const Value &Right) {
  if (Run.Result.Divisor.first || Left->Stride != 0 || Left->isUniform() ||
      Right->Stride == 0 || !Right->isUniform())
    return;
  int64_t Part = Threads > 64 ? Threads / 2 : Threads;
  const Term &By = (*Right)[0];
  if (Op == Operator::Div || Op == Operator::Rem)
    Run.Result.Divisor = {By.Unknown, Part - By.Offset};
  else if (Op == Operator::Shr)
    Run.Result.Divisor = {By.Unknown, Log2_64(Part) - By.Offset};
}

/// The binary operator of a Binary or of a compound Assign.
Value Expressions::operate(const Node &N, const Value &Left,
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
  noteDivisor(N.Op, Left, Right);
  Value V =
      apply(N.Op, Left, Right, A->Kind == TypeKind::Integer && !A->IsSigned);
  return N.Of->Kind == TypeKind::Integer ? wrap(V, *N.Of) : V;
}

Value Expressions::assign(const Node &N) {
  Value New = evaluate(N[1]);
  if (isAtomicObject(N[0]->Of))
    return Atomics.assign(N, New);
  Value Where = addressOf(*N[0]);
  const Type *Of = typeOf(*N[0]);
  if (N.Op != Operator::None)
    New = operate(N, Store.load(*N[0], Where, Of), New);
  Store.store(*N[0], Where, Of, New);
  return New;
}

void Expressions::declare(const Node &Declare) {
  const Variable &Var = *Declare.Var;
  const Node *Init = Declare.Children.empty() ? nullptr : Declare[0];
  if (Var.Class == Storage::Global)
    Store.noteTable(Var, Init);
  if (Var.Class != Storage::Local || Flow.isStopped())
    return;
  bool HoldsPointers = isKind(Var.Of, TypeKind::Array) &&
                       isKind(Var.Of->Element, TypeKind::Pointer);
  Value V = !Init && HoldsPointers                ? blankRecord(Var.Where.Begin)
            : !Init                               ? unknown(Var.Where.Begin)
            : isKind(Var.Of, TypeKind::Reference) ? addressOf(*Init)
                                                  : evaluate(Init);
  Stack.slot(Stack.slotFor(&Var)) = V;
}

/// None unless the expression changes nothing and all threads know its value.
std::optional<double> Expressions::numberOf(const Node &N) {
  if (N.Of->Kind == TypeKind::Integer) {
    std::optional<int64_t> Whole =
        isHarmless(Code, &N) ? evaluate(&N)->constant() : std::nullopt;
    return Whole ? std::optional(double(*Whole)) : std::nullopt;
  }
  if (N.Kind == NodeKind::Cast)
    return numberOf(*N[0]);
  if (double Written = 0; N.Kind == NodeKind::Literal)
    return N.NameRange &&
                   !Code.text(N.NameRange).rtrim("fF").getAsDouble(Written)
               ? std::optional(Written)
               : std::nullopt;
  bool IsCall = N.Kind == NodeKind::Call && !N[0] && isToolkitCall(Code, N);
  if (!IsCall && N.Kind != NodeKind::Binary)
    return std::nullopt;
  SmallVector<double, 2> Operands;
  for (const Node *Each : N.Children.drop_front(IsCall)) {
    std::optional<double> Operand = numberOf(*Each);
    if (!Operand)
      return std::nullopt;
    Operands.push_back(*Operand);
  }
  return IsCall ? applyFunction(baseName(N.Name), Operands)
                : applyOperator(N.Op, Operands[0], Operands[1]);
}

/// The value of a cast or a comparison of floating-point operands; else null.
Value Expressions::evaluateFromNumbers(const Node &N) {
  if (N[0]->Of->Kind != TypeKind::Floating ||
      (N.Of->Kind != TypeKind::Integer && N.Of->Kind != TypeKind::Bool))
    return nullptr;
  bool IsCast = N.Kind == NodeKind::Cast;
  if (IsCast != (N.Of->Kind == TypeKind::Integer))
    return nullptr;
  constexpr double Limit = 1 << 30;
  std::optional<double> Number = numberOf(IsCast ? *N[0] : N);
  return Number && std::abs(*Number) < Limit ? known(int64_t(*Number))
                                             : nullptr;
}

Value Expressions::addressOfVariable(const Variable &Var) {
  if (Var.Class == Storage::Shared)
    return Shared.sharedObject(&Var, {Var.Name, Var.Of->Size});
  if (Var.Class == Storage::DynamicShared)
    return Shared.dynamicObject(Var.Name);
  if (Var.Class == Storage::Global) {
    Store.noteTable(Var, Var.Init);
    return unknown(hashText(Var.Key));
  }
  std::optional<unsigned> Found = Stack.findSlot(Var);
  unsigned Index = Found ? *Found : Stack.slotFor(&Var);
  if (!isKind(Var.Of, TypeKind::Reference))
    return Stack.addressOfSlot(Index);
  return Stack.slot(Index) ? Stack.slot(Index) : unknown(Run.newSeed());
}

/// In `items[count - 32 + lane]`, the data makes up for what the known part
/// lacks. That part stands for the slot, so it must not point before the array.
static Value withoutDeficit(const Value &Index) {
  if (!(Index->Origins & FromMemory) || !Index->unknownsDiffer())
    return Index;
  int64_t Lowest = std::ranges::min(Index->Lanes, {}, &Term::Offset).Offset;
  if (Lowest >= 0)
    return Index;
  Draft Raised = new ValueData(*Index);
  for (Term &Each : Raised->Lanes)
    if (!Each.isKnown())
      Each = {Each.Unknown + mix(Lowest), Each.Offset - Lowest};
  return Raised;
}

Value Expressions::addressOfElement(const Node &Index) {
  if (isLibraryObject(Index))
    return Library.addressOfLibraryObject(Index);
  const Type *Sequence = typeOf(*Index[0]);
  Value Start = evaluate(Index[0]);
  Value Position = evaluate(Index[1]);
  if (Sequence->Kind == TypeKind::Record)
    return opaque(3, {Start, Position});
  int64_t Size = sizeOf(typeOf(Index));
  if (Setting.ShapeIsGuess && Sequence->Kind == TypeKind::Array &&
      Sequence->Size != 0 && !Position->isUniform())
    Run.Result.Misfits += any_of(seq(Threads), [&](unsigned Lane) {
      const Term &At = (*Position)[Lane];
      return At.isKnown() && !(*Flow.now().Active)[Lane].isZero() &&
             At.Offset * Size >= int64_t(Sequence->Size);
    });
  if (!isSharedAddress((*Start)[0]))
    return advance(Start, Position, Size);
  Draft Element =
      new ValueData(*advance(Start, withoutDeficit(Position), Size));
  Element->Start = Index[1]->IsConstant ? nullptr : Start;
  return Element;
}

Value Expressions::addressOf(const Node &N) {
  switch (N.Kind) {
  case NodeKind::VariableRef:
    if (N.IsConstant && N.Var->Class == Storage::Global)
      break;
    return addressOfVariable(*N.Var);
  case NodeKind::Member: {
    // An uninstantiated template's fields have no offsets, so they get made-up
    // ones.
    int64_t Offset = N.FieldOffset != -1 ? N.FieldOffset
                                         : (hashText(N.Name) % 4096 + 1) << 16;
    Value Record = addressOf(*N[0]);
    if (!Record->Start)
      return advance(Record, known(Offset), 1);
    Draft Field = new ValueData(*advance(Record, known(Offset), 1));
    Field->Start = Record->Start;
    return Field;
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
      return N.Callee ? Caller.call(N) : Library.addressOfLibraryObject(N);
    break;
  default:
    break;
  }
  return Stack.temporary(N, evaluate(&N));
}

} // namespace wavelift::lockstep
