#include "Value.h"
#include "wavelift/ApiMap/Intrinsics.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift::width {

unsigned reductionOf(Operator Op) {
  switch (Op) {
  case Operator::Add:
  case Operator::Sub:
    return BySum;
  case Operator::Mul:
    return ByProduct;
  case Operator::Xor:
    return ByXor;
  case Operator::And:
    return ByAnd;
  case Operator::Or:
    return ByOr;
  default:
    return 0;
  }
}

unsigned reductionOf(StringRef Name) {
  using enum Intrinsic::Operation;
  switch (intrinsicNamed(Name).Does) {
  case Add:
  case Subtract:
    return BySum;
  case Min:
    return ByMin;
  case Max:
    return ByMax;
  case And:
  case All:
    return ByAnd;
  case Or:
  case Any:
    return ByOr;
  case Xor:
    return ByXor;
  default:
    break;
  }
  Name.consume_front("std::");
  return StringSwitch<unsigned>(Name)
      .Cases({"min", "fmin", "fminf", "__hmin"}, ByMin)
      .Cases({"max", "fmax", "fmaxf", "__hmax"}, ByMax)
      .Default(0);
}

std::optional<int64_t> neutralValue(const Program &Code, const Node &N) {
  const Node &Plain = withoutCasts(N);
  double Number = 0;
  if (Plain.IsConstant)
    Number = double(Plain.Value);
  else if (Plain.Kind == NodeKind::Literal &&
           (!Plain.NameRange ||
            Code.text(Plain.NameRange).rtrim("fF").getAsDouble(Number)))
    return std::nullopt;
  if (Plain.IsConstant || Plain.Kind == NodeKind::Literal)
    return Number == 0 || Number == 1 ? std::optional(int64_t(Number))
                                      : std::nullopt;
  bool Wraps =
      Plain.Kind == NodeKind::InitList ||
      (Plain.Kind == NodeKind::Call && !Plain.Callee &&
       (Plain.Name.starts_with("make_") || Plain.Name.starts_with("__float2")));
  if (Wraps && all_of(Plain.Children, [&](const Node *Part) {
        return !Part || neutralValue(Code, *Part) == 0;
      }))
    return 0;
  return std::nullopt;
}

void Value::repeatIn(Value &Partial) const {
  if (isReducible())
    return;
  Partial.allowOnly(ByMin | ByMax | ByAnd | ByOr |
                    (Number == 0   ? BySum | ByXor
                     : Number == 1 ? ByProduct
                                   : 0));
}

bool isPadding(const Path &Own, const Path &Other) {
  return any_of(Other.Bounded, [&](const Polynomial &Each) {
    return LaneAlgebra::hasLane(Each) && !is_contained(Own.Bounded, Each);
  });
}

void Value::absorb(const Value &Other) {
  Across = std::max(Across, Other.Across);
  IsPartial |= Other.IsPartial;
  Varies |= Other.Varies || LaneAlgebra::hasLane(Other.Number);
  Ranks |= Other.Ranks;
  if (LaneAlgebra::isFixed(Other.Number))
    Ranks |= LaneAlgebra::ranksOf(Other.Number);
  OnlyFirst |= Other.OnlyFirst;
  IsPerWarp |= Other.IsPerWarp;
  IsSlot |= Other.IsSlot;
  HasTurns |= Other.HasTurns;
  IsGathered |= Other.IsGathered;
  IsGrowing |= Other.IsGrowing;
  IsPadded |= Other.IsPadded;
  RuledOut |= Other.RuledOut;
}

} // namespace wavelift::width
