// Gives the value of an expression, or a pointer to what it designates. An
// integer stays an exact polynomial for as long as it can.

#include "Proof.h"
#include "wavelift/Analysis/Effects.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

static bool isKind(const Node &N, TypeKind Kind) { return N.Of->Kind == Kind; }

static bool isAddress(const Node &N) {
  return isKind(N, TypeKind::Array) || isKind(N, TypeKind::Pointer);
}

bool isSameText(const Node &A, const Node &B) {
  return dump(*withoutCasts(&A)) == dump(*withoutCasts(&B));
}

static std::optional<Polynomial> computeExactly(Proof &P, Operator Op,
                                                const Polynomial &X,
                                                const Polynomial &Y) {
  const Positions &Where = P.Where;
  std::optional<int64_t> Shift = Y.constant();
  if (Op == Operator::Add || Op == Operator::Sub)
    return Op == Operator::Add ? X + Y : X - Y;
  if (Op == Operator::Mul)
    return X * Y;
  if (Op == Operator::Shl && Shift >= 0 && Shift < 32)
    return X * (int64_t(1) << *Shift);
  if (X == Where.Width &&
      ((Op == Operator::Div && Y == 2) || (Op == Operator::Shr && Y == 1)))
    return Where.HalfWidth;
  if ((Op == Operator::Div || Op == Operator::Rem || Op == Operator::And) &&
      Y + (Op == Operator::And) == Where.Width)
    if (auto Divided = Where.divideByWidth(X))
      return Op == Operator::Div ? Divided->first : Divided->second;
  return std::nullopt;
}

static Value operateOnShare(Proof &P, const Node &N, Operator Op, Value A,
                            Value B) {
  const Type &Of = *N.Of;
  bool IsFloat = isKind(N, TypeKind::Floating);
  // As in `count += 0.5f`, which rounds at each step.
  if (N.Kind == NodeKind::Assign && !IsFloat &&
      isKind(*N[1], TypeKind::Floating))
    return functionOf(P, {A, B}, N);
  if (Op == Operator::Mul && B.Is == Value::Share)
    std::swap(A, B);
  // A common factor may be taken into a sum.
  if ((Op == Operator::Mul || (Op == Operator::Div && IsFloat)) &&
      A.By == Reduction::Sum && !A.Gatherer && B.Is != Value::Share) {
    absorb(A, functionOf(P, B, N), N);
    A.Number = P.Where.unknown();
    A.Padded = Unused;
    return A;
  }
  bool Subtracts = Op == Operator::Sub && !B.Gatherer;
  return combine(P, A, B, Subtracts ? Reduction::Sum : reductionOf(Op), N, Of);
}

static Value operate(Proof &P, const Node &N, Operator Op, const Value &A,
                     const Value &B) {
  if (A.Is == Value::Share || B.Is == Value::Share)
    return operateOnShare(P, N, Op, A, B);
  bool IsInteger = isKind(N, TypeKind::Integer) && N.Of->Size >= 4 && !A.Base &&
                   !B.Base && all_of(N.Children, [](const Node *Operand) {
                     return isKind(*Operand, TypeKind::Integer);
                   });
  std::optional<Polynomial> Exact =
      IsInteger ? computeExactly(P, Op, A.Number, B.Number) : std::nullopt;
  Value Result;
  if (Exact && !Exact->isHuge()) {
    Result.Number = *Exact;
    absorb(Result, A, N);
    absorb(Result, B, N);
  } else {
    Result = functionOf(P, {A, B}, N);
    if (IsInteger && Result.Is == Value::Data)
      Result.Number = P.Where.unknownFor(
          (Twine(int(Op)) + Twine(N.Of->IsSigned)).str(), A.Number, B.Number);
    if (Op == Operator::Div && B.Number == P.Where.Width)
      Result.Uses[LaneDigit] = Unused;
  }
  // Zeros stay zeros, as in the square of a padded value.
  Use Padded = A.Padded ? A.Padded : B.Padded;
  if (Padded && reductionOf(Op) != Reduction::None && A.padFor(Padded) == 0 &&
      B.padFor(Padded) == 0)
    Result.Padded = Padded;
  return Result;
}

static Value advance(Proof &P, Value Pointer, Value Count, int64_t Size,
                     const Node &At) {
  if (Count.Is != Value::Data || Size == 0 || (Count.Number * Size).isHuge())
    Count = functionOf(P, Count, At);
  Pointer.Number = Pointer.Number + Count.Number * (Size ? Size : 1);
  const Variable *Base = Pointer.Base;
  absorb(Pointer, Count, At);
  Pointer.Base = Base;
  Pointer.Padded = Unused;
  return Pointer;
}

static int64_t strideOf(const Node &Pointer, Operator Op) {
  return int64_t(Pointer.Of->Element->Size) * (Op == Operator::Sub ? -1 : 1);
}

static Value addressOfVariable(Proof &P, const Node &N) {
  const Variable &Var = *N.Var;
  if (Var.Of->Kind == TypeKind::Reference)
    return lookUp(P, P.Now, {&Var}, N);
  if (Var.Class <= Storage::Local)
    return {.Base = &Var};
  Polynomial Array = P.Where.unknownFor(
      Var.Class == Storage::Global ? Var.Key : "shared",
      Var.Class == Storage::Shared ? int64_t(Var.Where.Begin) + 1 : 0);
  return {.Base = isShared(&Var) ? &Var : nullptr, .Arrays = {Array}};
}

Value addressOf(Proof &P, const Node &N) {
  if (N.Kind == NodeKind::VariableRef)
    return addressOfVariable(P, N);
  if (N.Kind == NodeKind::Index && isAddress(*N[0])) {
    Value Pointer = evaluate(P, *N[0]);
    return advance(P, Pointer, evaluate(P, *N[1]), int64_t(N.Of->Size), N);
  }
  if (N.Op == Operator::Dereference)
    return evaluate(P, *N[0]);
  if (N.Kind == NodeKind::Member && N.FieldOffset >= 0)
    return advance(P, addressOf(P, *N[0]), {N.FieldOffset}, 1, N);
  return junk(P, functionOf(P, evaluate(P, N), N), N,
              "this address is not followed");
}

static Value assign(Proof &P, const Node &N) {
  bool IsStep = N.Kind == NodeKind::Unary;
  Value New = IsStep ? Value{1} : evaluate(P, *N[1]);
  Operator Op = N.Op;
  if (IsStep)
    Op = Op == Operator::PreIncrement || Op == Operator::PostIncrement
             ? Operator::Add
             : Operator::Sub;
  Value Address = addressOf(P, *N[0]), Old;
  if (Op != Operator::None) {
    Old = load(P, Address, *N[0], *N[0]->Of);
    New = isAddress(N) ? advance(P, Old, New, strideOf(N, Op), N)
                       : operate(P, N, Op, Old, New);
  }
  store(P, Address, New, *N[0], *N[0]->Of);
  return N.Op >= Operator::PostIncrement ? Old : New;
}

/// A conditional expression, or a condition whose value is used.
static Value evaluateChoice(Proof &P, const Node &N) {
  bool HasArms = N.Kind == NodeKind::Conditional;
  if (std::optional<Value> Extreme = keepExtreme(P, N))
    return *Extreme;
  auto Take = [&](unsigned Arm) {
    Value Result = HasArms ? evaluate(P, *N[Arm]) : Value{Arm == 1};
    P.Now.set({}, std::move(Result));
  };
  branch(P, HasArms ? *N[0] : N, [&] { Take(1); }, [&] { Take(2); });
  Value Result = lookUp(P, P.Now, {}, N);
  P.Now.Cells.erase(Cell());
  return Result;
}

static Value convert(Proof &P, const Node &N) {
  const Type &From = *N[0]->Of, &To = *N.Of;
  Value Operand = evaluate(P, *N[0]);
  if (isAddress(N) && isAddress(*N[0])) {
    // The parts of a variable are known only by their own types.
    if (Operand.Base && From.Element->Kind != To.Element->Kind)
      Operand.Number = Operand.Number + P.Where.unknown();
    return Operand;
  }
  if (Operand.Is == Value::Share)
    return convertShare(P, Operand, N, From, To);
  bool KeepsNumber = From.Kind == TypeKind::Bool ||
                     (From.Kind == To.Kind && To.Size >= 4) ||
                     Operand.constant() == 0 || Operand.constant() == 1;
  if (KeepsNumber)
    return Operand;
  Value Result = functionOf(P, Operand, N);
  if (Operand.Pad == 0 || Operand.Pad == 1) {
    Result.Padded = Operand.Padded;
    Result.Pad = Operand.Pad;
  }
  return Result;
}

std::optional<Value> keepExtreme(Proof &P, const Node &N) {
  bool IsIf = N.Kind == NodeKind::If;
  if (IsIf ? N[0] || N[3] : N.Kind != NodeKind::Conditional)
    return std::nullopt;
  const Node &Test = *N[IsIf];
  const Node *Taken = N[IsIf + 1], *Kept = N[2];
  if (Taken->Kind == NodeKind::Block && Taken->Children.size() == 1)
    Taken = (*Taken)[0];
  if (IsIf && (Taken->Kind != NodeKind::Assign || Taken->Op != Operator::None))
    return std::nullopt;
  if (IsIf)
    std::tie(Kept, Taken) = std::pair((*Taken)[0], (*Taken)[1]);
  auto IsShare = [&](const Node *Operand) {
    return variableOf(Operand) && isHarmless(P.Code, Operand) &&
           evaluate(P, *Operand).Is == Value::Share;
  };
  if (Test.Op < Operator::Less || Test.Op > Operator::GreaterEqual ||
      !(IsShare(Kept) || IsShare(Taken)))
    return std::nullopt;
  auto Is = [&](unsigned Side, const Node *Operand) {
    return dump(*Test[Side]) == dump(*Operand);
  };
  bool TakesLeft = Is(0, Taken) && Is(1, Kept);
  if (!TakesLeft && !(Is(1, Taken) && Is(0, Kept)))
    return std::nullopt;
  bool IsLess = Test.Op == Operator::Less || Test.Op == Operator::LessEqual;
  Value Result = combine(P, evaluate(P, *Kept), evaluate(P, *Taken),
                         IsLess == TakesLeft ? Reduction::Min : Reduction::Max,
                         N, *Kept->Of);
  if (IsIf)
    store(P, addressOf(P, *Kept), Result, *Kept, *Kept->Of);
  return Result;
}

static Value evaluateBinary(Proof &P, const Node &N) {
  Value Left = evaluate(P, *N[0]), Right = evaluate(P, *N[1]);
  if (N.Op == Operator::Comma)
    return Right;
  if (!isAddress(N))
    return operate(P, N, N.Op, Left, Right);
  if (!isAddress(*N[0]))
    std::swap(Left, Right);
  return advance(P, Left, Right, strideOf(N, N.Op), N);
}

static Value read(Proof &P, const Node &N) {
  // A field of a record that a call returns.
  if (N.Kind == NodeKind::Member && N[0]->Kind == NodeKind::Call)
    return functionOf(P, evaluate(P, *N[0]), N);
  Value Address = addressOf(P, N);
  return isKind(N, TypeKind::Array) ? Address : load(P, Address, N, *N.Of);
}

static Value evaluateList(Proof &P, const Node &N) {
  SmallVector<Value> Elements;
  for (const Node *Each : N.Children)
    Elements.push_back(evaluate(P, *Each));
  if (all_of(Elements, [](const Value &Each) { return Each.constant() == 0; }))
    return {};
  return Elements.size() == 1 && N.Of->Kind < TypeKind::Array
             ? Elements[0]
             : functionOf(P, Elements, N);
}

static bool isCondition(const Node &N) {
  return N.Op == Operator::Not ||
         (N.Op >= Operator::Less && N.Op <= Operator::LogicalOr) ||
         (N.Kind == NodeKind::Cast && isKind(N, TypeKind::Bool));
}

Value evaluate(Proof &P, const Node &N) {
  SaveAndRestore Deeper(P.Depth, P.Depth + 1);
  if (P.isOver(N))
    return {P.Where.unknown()};
  if (N.IsConstant || (N.IsReal && N.real() == 0))
    return {N.IsReal ? 0 : N.Value};
  if (N.IsReal)
    return {.Number = P.Where.unknownFor("real", N.Value), .Real = N.real()};
  if (N.Kind == NodeKind::Conditional || isCondition(N))
    return evaluateChoice(P, N);
  switch (N.Kind) {
  case NodeKind::Builtin:
    P.Result.Sites.insert(N.NameRange);
    if (std::optional<Polynomial> Position = P.Where.builtin(N.Name))
      return {*Position};
    return junk(P, {}, N, "this value would differ at 64 lanes");
  case NodeKind::Index:
    if (!isAddress(*N[0]))
      break;
    return read(P, N);
  case NodeKind::Member:
    if (N.FieldOffset < 0)
      break;
    return read(P, N);
  case NodeKind::VariableRef:
    return read(P, N);
  case NodeKind::Unary:
    if (N.Op >= Operator::PreIncrement)
      return assign(P, N);
    if (N.Op == Operator::Dereference || N.Op == Operator::AddressOf)
      return N.Op == Operator::AddressOf ? addressOf(P, *N[0]) : read(P, N);
    return N.Op == Operator::Negate
               ? operate(P, N, Operator::Mul, evaluate(P, *N[0]), {-1})
               : functionOf(P, evaluate(P, *N[0]), N);
  case NodeKind::Assign:
    return assign(P, N);
  case NodeKind::Binary:
    return evaluateBinary(P, N);
  case NodeKind::Cast:
    return convert(P, N);
  case NodeKind::Call:
    return call(P, N);
  case NodeKind::InitList:
    return evaluateList(P, N);
  case NodeKind::Literal:
    return {N.IsImplicit ? 0 : P.Where.unknown()};
  case NodeKind::This:
    if (P.This)
      return *P.This;
    break;
  default:
    break;
  }
  P.reject(N, "this construct is not followed");
  return {P.Where.unknown()};
}

} // namespace wavelift::width
