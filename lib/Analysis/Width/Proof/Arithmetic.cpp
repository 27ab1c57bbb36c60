#include "Prover.h"

using namespace llvm;

namespace wavelift::width {

Arithmetic::Arithmetic(Prover &All)
    : Algebra(All.Context.Algebra), Context(All.Context) {}

Value Arithmetic::merge(const Value &A, const Value &B) {
  Value Both = A, Rest = B;
  if (A.Number == B.Number)
    Rest.Number = 0;
  else
    Both.absorb(A);
  Both.absorb(Rest);
  if (A.IsGathered != B.IsGathered && !Both.IsGrowing)
    (A.IsGathered ? B : A).repeatIn(Both);
  if (A.Number != B.Number)
    Both.Number =
        LaneAlgebra::isFixed(A.Number) && LaneAlgebra::isFixed(B.Number)
            ? Algebra.fixed()
            : Algebra.Mixed;
  if (A.Base != B.Base)
    Both.Number = Algebra.Mixed;
  Both.Depth = std::max(A.Depth, B.Depth);
  return Both;
}

void Arithmetic::applyTo(Value &Result, const Node &N, Operator Op,
                         const Value &A, const Value &B) const {
  if (!A.isReducible() && !B.isReducible())
    return;
  const Value &Other = A.isReducible() ? B : A;
  bool Gathers = Result.IsGrowing || (Result.IsGathered && Result.IsSlot);
  bool IsFloat = N.Of->Kind != TypeKind::Integer;
  bool Scales =
      Op == Operator::Mul
          ? !Result.IsGathered || (!Other.Varies && !Other.isReducible())
          : Op == Operator::Div && IsFloat && !B.isReducible() && !B.Varies;
  if (Gathers)
    Result.allowOnly(Op == Operator::Sub && B.IsGathered ? 0 : reductionOf(Op));
  else if (Scales)
    Result.allowOnly(BySum);
  else
    Result.allowOnly(reductionOf(Op));
  // A step that no limit guards is also taken by the lanes that have no item.
  bool IsForAllLanes =
      Context.Sharing.LanesTakeTurns && !isPadding({}, Context.Now.Known);
  if (Gathers ? IsForAllLanes : !Scales)
    Other.repeatIn(Result);
  // A narrow sum wraps at a point that depends on which items it has.
  if (!IsFloat && N.Of->Size < 4)
    Result.allowOnly(ByAnd | ByOr | ByXor);
}

void Arithmetic::applyTo(Value &Result, const Node &Call,
                         ArrayRef<Value> Operands) const {
  if (!Result.isReducible() || Call.Name.starts_with("__popc"))
    return;
  bool IsFma =
      is_contained({"fma", "fmaf", "std::fma", "__fmaf_rn"}, Call.Name);
  bool Accumulates = IsFma && Result.IsGrowing && Operands.size() == 3 &&
                     !Operands[0].isReducible() && !Operands[1].isReducible();
  Result.allowOnly(Accumulates ? BySum : reductionOf(Call.Name));
}

Value Arithmetic::fresh(const Value &From) {
  Value New{Algebra.fixed()};
  New.absorb(From);
  return New;
}

Value Arithmetic::settle(Value Of, const Node &Where) {
  if (LaneAlgebra::isFixed(Of.Number))
    return Of;
  std::optional<Item> Found = Algebra.itemOf(Of.Number, Context.Now.Known);
  if (!Found)
    Context.reject(Where, "this value would differ at 64 lanes");
  else if (!all_of(Found->NeedBounds, [&](const Polynomial &Part) {
             return is_contained(Context.Now.Known.Bounded, Part);
           }))
    Context.reject(Where,
                   "this index is not compared with a limit, and would reach "
                   "further at 64 lanes");
  Value Settled = fresh(Of);
  if (Found) {
    Settled.Across = std::max(Settled.Across, Found->Across);
    Settled.Ranks |= Found->Ranks;
  }
  return Settled;
}

Value Arithmetic::arithmetic(const Node &N, Operator Op, const Value &A,
                             const Value &B) {
  const Polynomial &X = A.Number, &Y = B.Number;
  std::optional<Polynomial> Exact;
  std::optional<int64_t> Shift = Y.constant();
  if (Op == Operator::Add || Op == Operator::Sub)
    Exact = Op == Operator::Add ? X + Y : X - Y;
  else if (Op == Operator::Mul)
    Exact = X * Y;
  else if (Op == Operator::Shl && Shift >= 0 && Shift < 32)
    Exact = X * (int64_t(1) << *Shift);
  else if (X == Algebra.Width &&
           ((Op == Operator::Div && Y == 2) || (Op == Operator::Shr && Y == 1)))
    Exact = Algebra.HalfWidth;
  else if (Y + (Op == Operator::And) == Algebra.Width)
    if (auto Parts = Algebra.splitByWidth(X))
      if (Op == Operator::Div || Op == Operator::Rem || Op == Operator::And)
        Exact = Op == Operator::Div ? Parts->first : Parts->second;
  if (Exact && N.Of->Kind == TypeKind::Integer && !Exact->isHuge()) {
    Value Result = A, Other = B;
    Other.Number = 0;
    Result.absorb(Other);
    Result.Number = *Exact;
    applyTo(Result, N, Op, A, B);
    return Result;
  }
  Value Result = fresh(settle(A, N));
  Result.absorb(settle(B, N));
  if (Op == Operator::Div && Y == Algebra.Width)
    Result.Varies = false;
  applyTo(Result, N, Op, A, B);
  return Result;
}

Value Arithmetic::convert(const Value &From, unsigned Keeps) {
  Value Result = fresh(From);
  if (Result.isReducible())
    Result.allowOnly(Keeps);
  return Result;
}

} // namespace wavelift::width
