// Which operation may combine the threads' shares of a result.
//
// Shares that were summed may be summed again, but their maximum depends on how
// the items were dealt out. So does their sum if each share starts from 1, or
// is squared. Each share therefore carries the operations that it has spoiled.

#include "WidthProof.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift {

unsigned foldOf(Operator Op) {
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

unsigned foldOf(StringRef Name) {
  Name.consume_front("std::");
  if (Name.consume_front("atomic"))
    Name = Name.split('_').first;
  return StringSwitch<unsigned>(Name)
      .Cases({"min", "fmin", "fminf", "__hmin", "Min"}, ByMin)
      .Cases({"max", "fmax", "fmaxf", "__hmax", "Max"}, ByMax)
      .Cases({"Add", "Sub"}, BySum)
      .Cases({"And", "__all", "__all_sync"}, ByAnd)
      .Cases({"Or", "__any", "__any_sync"}, ByOr)
      .Case("Xor", ByXor)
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

void WidthProver::Value::repeatIn(Value &Share) const {
  if (isShare())
    return;
  Share.spoilAllBut(ByMin | ByMax | ByAnd | ByOr |
                    (Number == 0   ? BySum | ByXor
                     : Number == 1 ? ByProduct
                                   : 0));
}

void WidthProver::applyTo(Value &Result, const Node &N, Operator Op,
                          const Value &A, const Value &B) const {
  if (!A.isShare() && !B.isShare())
    return;
  const Value &Other = A.isShare() ? B : A;
  bool Gathers = Result.IsGrowing || (Result.IsGathered && Result.IsSlot);
  bool IsFloat = N.Of->Kind != TypeKind::Integer;
  bool Scales =
      Op == Operator::Mul
          ? !Result.IsGathered || (!Other.Varies && !Other.isShare())
          : Op == Operator::Div && IsFloat && !B.isShare() && !B.Varies;
  if (Gathers)
    Result.spoilAllBut(Op == Operator::Sub && B.IsGathered ? 0 : foldOf(Op));
  else if (Scales)
    Result.spoilAllBut(BySum);
  else
    Result.spoilAllBut(foldOf(Op));
  // A step that no limit guards is also taken by the lanes that have no item.
  bool IsForAllLanes = LanesTakeTurns && !isPadding({}, Now.Known);
  if (Gathers ? IsForAllLanes : !Scales)
    Other.repeatIn(Result);
  // A narrow sum wraps at a point that depends on the share.
  if (!IsFloat && N.Of->Size < 4)
    Result.spoilAllBut(ByAnd | ByOr | ByXor);
}

void WidthProver::applyTo(Value &Result, const Node &Call,
                          ArrayRef<Value> Operands) const {
  if (!Result.isShare() || Call.Name.starts_with("__popc"))
    return;
  bool IsFma =
      is_contained({"fma", "fmaf", "std::fma", "__fmaf_rn"}, Call.Name);
  bool Accumulates = IsFma && Result.IsGrowing && Operands.size() == 3 &&
                     !Operands[0].isShare() && !Operands[1].isShare();
  Result.spoilAllBut(Accumulates ? BySum : foldOf(Call.Name));
}

void WidthProver::checkFold(const Value &Shares, unsigned By,
                            const Node &Where) {
  if (Shares.isShare() && !(By & ~Shares.Spoiled))
    doubt(Where, "the threads' shares are combined in another way than they "
                 "were gathered, so the result depends on their number");
}

bool WidthProver::isPadding(const Path &Own, const Path &Other) {
  return any_of(Other.Bounded, [&](const Polynomial &Each) {
    return LaneAlgebra::hasLane(Each) && !is_contained(Own.Bounded, Each);
  });
}

} // namespace wavelift
