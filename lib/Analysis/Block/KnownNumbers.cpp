#include "KnownNumbers.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;

namespace wavelift::lockstep {

std::optional<double> applyFunction(StringRef Name, ArrayRef<double> Operands) {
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

std::optional<double> applyOperator(Operator Op, double A, double B) {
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

} // namespace wavelift::lockstep
