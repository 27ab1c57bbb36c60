// Strides and trip counts that come from more than integer operators: from
// constant tables, from counts of bits, or from floating-point expressions such
// as `powf(2, i)`. Floating-point values are not followed, so these are worked
// out where they become an integer or a truth value.

#include "Interpreter.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;

namespace wavelift::lockstep {

static std::optional<double> applyFunction(StringRef Name,
                                           ArrayRef<double> Operands) {
  Name.consume_back("f");
  if (Operands.size() == 2 && Name == "pow")
    return std::pow(Operands[0], Operands[1]);
  if (Operands.size() != 1)
    return std::nullopt;
  double X = Operands[0];
  return StringSwitch<std::optional<double>>(Name)
      .Case("exp2", std::exp2(X))
      .Case("log2", std::log2(X))
      .Case("sqrt", std::sqrt(X))
      .Case("ceil", std::ceil(X))
      .Case("floor", std::floor(X))
      .Case("round", std::round(X))
      .Default(std::nullopt);
}

static std::optional<double> applyOperator(Operator Op, double A, double B) {
  switch (Op) {
  case Operator::Add:
    return A + B;
  case Operator::Sub:
    return A - B;
  case Operator::Mul:
    return A * B;
  case Operator::Div:
    return A / B;
  case Operator::Less:
    return A < B;
  case Operator::LessEqual:
    return A <= B;
  case Operator::Greater:
    return A > B;
  case Operator::GreaterEqual:
    return A >= B;
  default:
    return std::nullopt;
  }
}

/// None unless the expression changes nothing and all threads know its value.
std::optional<double> Interpreter::numberOf(const Node &N) {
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
Value Interpreter::evaluateFromNumbers(const Node &N) {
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

Value applyToBits(StringRef Name, const Value &Operand) {
  using Counter = int64_t (*)(uint32_t);
  Name.consume_front("builtin_");
  Counter Apply =
      StringSwitch<Counter>(Name)
          .Case("clz", [](uint32_t X) -> int64_t { return countl_zero(X); })
          .Case(
              "ffs",
              [](uint32_t X) -> int64_t { return X ? countr_zero(X) + 1 : 0; })
          .Case("popc", [](uint32_t X) -> int64_t { return popcount(X); })
          .Case("brev", [](uint32_t X) -> int64_t { return reverseBits(X); })
          .Case("abs", [](uint32_t X) { return std::abs(int64_t(int32_t(X))); })
          .Default(nullptr);
  if (!Apply || Operand->Stride != 0)
    return nullptr;
  return generate(Operand->Lanes.size(), Operand->Origins, [&](unsigned Lane) {
    return Term{0, Apply((*Operand)[Lane].Offset)};
  });
}

/// The host may change a table that is not const, so it only serves as a
/// sample.
void Interpreter::noteTable(const Variable &Var, const Node *Init) {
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
Value Interpreter::lookUp(const Value &Pointer, const Type *Of) const {
  const Node *Table =
      Tables.empty() ? nullptr : Tables.lookup((*Pointer)[0].Unknown);
  if (!Table || !isKind(Of, TypeKind::Integer) || Pointer->unknownsDiffer())
    return nullptr;
  bool IsKnown = true;
  Value Found =
      generate(Pointer->Lanes.size(), Pointer->Origins, [&](unsigned Lane) {
        std::optional<int64_t> Entry = entryAt(*Table, (*Pointer)[Lane].Offset);
        IsKnown &=
            Entry || (!Pointer->isUniform() && (*Now.Reach)[Lane].isZero());
        return Term{0, Entry.value_or(0)};
      });
  return IsKnown ? Found : nullptr;
}

} // namespace wavelift::lockstep
