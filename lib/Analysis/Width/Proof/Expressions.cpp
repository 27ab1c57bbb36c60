#include "Prover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

Expressions::Expressions(Prover &All)
    : Code(All.Context.Code), Algebra(All.Context.Algebra),
      Context(All.Context), Values(All.Values), Store(All.Store),
      Branches(All.Branches), Caller(All.Caller) {}

static bool isArray(const Node &N) { return N.Of->Kind == TypeKind::Array; }

static bool isAddress(const Node &N) {
  return isArray(N) || N.Of->Kind == TypeKind::Pointer;
}

static bool isInMemory(const Variable &V) {
  return V.Class == Storage::Shared || V.Class == Storage::DynamicShared ||
         V.Class == Storage::Global || V.Of->Kind == TypeKind::Array;
}

Value Expressions::address(const Node &N) {
  if (N.Kind == NodeKind::Index && isAddress(*N[0])) {
    Value Pointer = evaluate(*N[0]);
    Pointer = Store.offset(Pointer, evaluate(*N[1]), *N[1]);
    ++Pointer.Depth;
    return Pointer;
  }
  if (N.Op == Operator::Dereference)
    return evaluate(*N[0]);
  if (N.Kind == NodeKind::Member) {
    Value Object = address(*N[0]);
    Object.Depth = Adrift;
    return Object;
  }
  if (N.Kind == NodeKind::VariableRef && N.Var->Of->Kind == TypeKind::Reference)
    return Context.Now.Variables.lookup(N.Var);
  Value Pointer = Values.fresh();
  if (N.Kind != NodeKind::VariableRef)
    Pointer.absorb(data(N));
  else if (N.Var->Class != Storage::Global)
    Pointer.Base = N.Var;
  return Pointer;
}

void Expressions::write(const Node &Target, const Value &New) {
  const Variable *V =
      Target.Kind == NodeKind::VariableRef ? Target.Var : nullptr;
  Value Address = address(Target);
  if (V && Address.Base && Address.Depth == 0 && !isInMemory(*Address.Base))
    Context.Now.Variables[Address.Base] = New;
  else
    Store.store(Address, New, Target);
}

Value Expressions::assign(const Node &N) {
  bool IsStep = N.Kind == NodeKind::Unary;
  Value New = IsStep ? Value{1} : evaluate(*N[1]);
  Operator Op =
      !IsStep ? N.Op
      : N.Op == Operator::PreIncrement || N.Op == Operator::PostIncrement
          ? Operator::Add
          : Operator::Sub;
  Value Old;
  if (Op != Operator::None) {
    Old = evaluate(*N[0]);
    New = isAddress(N) ? Store.offset(Old, New, N)
                       : Values.arithmetic(N, Op, Old, New);
    New.Depth = isAddress(N) ? Adrift : 0;
  }
  write(*N[0], New);
  return N.Op >= Operator::PostIncrement ? Old : New;
}

Value Expressions::cast(const Node &N) {
  Value Operand = evaluate(*N[0]);
  if (isAddress(N)) {
    Operand.Depth = Adrift;
    return Operand;
  }
  bool IsInteger = N.Of->Kind == TypeKind::Integer;
  if (Operand.Number == 0 || Operand.Number == 1 ||
      (IsInteger && N.Of->Size >= 4 && N[0]->Of->Kind != TypeKind::Floating))
    return Operand;
  bool Rounds = IsInteger || N.Of->Kind == TypeKind::Bool;
  return Values.convert(Values.settle(Operand, N),
                        Rounds ? ByMin | ByMax : ByAnything);
}

Value Expressions::unary(const Node &N) {
  if (N.Op == Operator::Dereference)
    return isArray(N) ? address(N) : Store.load(address(N), N);
  if (N.Op != Operator::AddressOf)
    return N.Op >= Operator::PreIncrement
               ? assign(N)
               : Values.convert(data(*N[0]),
                                N.Op == Operator::Negate ? BySum : 0);
  Value Pointer = address(*N[0]);
  if (N[0]->Kind != NodeKind::VariableRef)
    Pointer.Depth = Adrift;
  return Pointer;
}

/// A conditional expression, or a condition whose value is used.
Value Expressions::choose(const Node &N) {
  bool HasArms = N.Kind == NodeKind::Conditional;
  Path Before = Context.Now.Known;
  State Other = Branches.test(HasArms ? *N[0] : N);
  std::optional<Value> Result;
  for (unsigned Arm : {1, 2}) {
    Value Each = HasArms ? data(*N[Arm]) : Values.fresh();
    if (isPadding(Context.Now.Known, Other.Known)) {
      (HasArms ? Value(Each) : Value{Arm == 1}).repeatIn(Each);
      Each.IsPadded = true;
    }
    Each.absorb(Context.Now.Known.Control);
    if (!Context.Now.IsDead)
      Result = Result ? Values.merge(*Result, Each) : Each;
    std::swap(Context.Now, Other);
  }
  Context.Now = Branches.join(std::move(Context.Now), Other);
  Branches.resume(Before);
  return Result.value_or(Values.fresh());
}

static bool isCondition(const Node &N) {
  return N.Op == Operator::Not ||
         (N.Op >= Operator::Less && N.Op <= Operator::LogicalOr);
}

Value Expressions::data(const Node &N) { return Values.settle(evaluate(N), N); }

Value Expressions::evaluate(const Node &N) {
  SaveAndRestore Deeper = Context.deeper();
  if (Context.isTooLarge(N))
    return Values.fresh();
  if (N.IsConstant)
    return {N.Value};
  if (std::optional<int64_t> Unit = neutralValue(Code, N))
    return {*Unit};
  if (N.Kind == NodeKind::Conditional || isCondition(N))
    return choose(N);
  switch (N.Kind) {
  case NodeKind::Builtin:
    Context.Proof.Sites.insert(N.NameRange);
    return {Algebra.builtin(N.Name)};
  case NodeKind::VariableRef:
    if (!isInMemory(*N.Var) && N.Var->Of->Kind != TypeKind::Reference)
      return Context.Now.Variables.try_emplace(N.Var, Values.fresh())
          .first->second;
    [[fallthrough]];
  case NodeKind::Member:
    return isArray(N) ? address(N) : Store.load(address(N), N);
  case NodeKind::Index:
    if (!isAddress(*N[0]))
      break;
    return isArray(N) ? address(N) : Store.load(address(N), N);
  case NodeKind::Unary:
    return unary(N);
  case NodeKind::Assign:
    return assign(N);
  case NodeKind::Binary: {
    Value Left = evaluate(*N[0]), Right = evaluate(*N[1]);
    if (N.Op == Operator::Comma)
      return Right;
    if (!isAddress(N))
      return Values.arithmetic(N, N.Op, Left, Right);
    Value Pointer = isAddress(*N[0]) ? Store.offset(Left, Right, N)
                                     : Store.offset(Right, Left, N);
    Pointer.Depth = Adrift;
    return Pointer;
  }
  case NodeKind::Cast:
    return cast(N);
  case NodeKind::Call:
    return Caller.call(N);
  case NodeKind::Literal:
  case NodeKind::FunctionRef:
  case NodeKind::This:
  case NodeKind::InitList:
    break;
  default:
    Context.reject(N, "this construct is not followed");
    return Values.fresh();
  }
  Value All = Values.fresh();
  for (const Node *Child : N.Children)
    All.absorb(data(*Child));
  return All;
}

} // namespace wavelift::width
