// Floating-point values are not followed, but strides and trip counts are often
// computed with them, as in `int gap = powf(2, i)`. Such an expression is
// worked out where it becomes an integer or a truth value.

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
    return N.NameRange && !Code.text(N.NameRange).rtrim("fF").getAsDouble(Written)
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
  return Number && std::abs(*Number) < Limit ? known(int64_t(*Number)) : nullptr;
}

} // namespace wavelift::lockstep
