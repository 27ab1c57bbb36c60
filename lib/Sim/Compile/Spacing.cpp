#include "Spacing.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace PatternMatch;

namespace wavelift::sim {

namespace {
/// A vector whose element I is First + I * Step. Null if it is no such vector.
struct Line {
  Value *First = nullptr, *Step = nullptr;
};

/// Repeats the arithmetic of a vector on scalars.
class LineFinder {
public:
  explicit LineFinder(IRBuilder<> &B) : Wraps(B.getFalse()), B(B) {}

  Line of(Value *V) {
    if (!Known.contains(V)) {
      const Line Found = find(V);
      Known[V] = Found;
    }
    return Known[V];
  }

  /// Whether a narrow value overflows within the group, which breaks its line.
  Value *Wraps;

private:
  Line find(Value *V);
  Line combine(Instruction::BinaryOps Kind, Line Left, Line Right);
  Line convert(Instruction::CastOps Kind, Line From, Type *To);

  IRBuilder<> &B;
  DenseMap<Value *, Line> Known;
};
} // namespace

Line LineFinder::combine(Instruction::BinaryOps Kind, Line Left, Line Right) {
  auto IsFlat = [](Line Of) { return match(Of.Step, m_Zero()); };
  if (Kind == Instruction::Mul && IsFlat(Left))
    std::swap(Left, Right);
  const bool Adds = Kind == Instruction::Add || Kind == Instruction::Sub;
  const bool Scales =
      Kind == Instruction::Mul ||
      (Kind == Instruction::Shl && isa<ConstantInt>(Right.First));
  if (!Adds && !(Scales && IsFlat(Right)))
    return {};
  return {
      B.CreateBinOp(Kind, Left.First, Right.First),
      !Adds && IsFlat(Left)
          ? Left.Step
          : B.CreateBinOp(Kind, Left.Step, Adds ? Right.Step : Right.First)};
}

Line LineFinder::convert(Instruction::CastOps Kind, Line From, Type *To) {
  if (!is_contained({Instruction::Trunc, Instruction::ZExt, Instruction::SExt},
                    Kind) ||
      From.First->getType()->getScalarSizeInBits() < 32)
    return {};
  auto LastOf = [&](Line Of) {
    return B.CreateAdd(Of.First,
                       B.CreateMul(Of.Step, ConstantInt::get(Of.Step->getType(),
                                                             GroupLanes - 1)));
  };
  const Line Result{B.CreateCast(Kind, From.First, To),
                    B.CreateSExtOrTrunc(From.Step, To)};
  if (Kind == Instruction::Trunc)
    return Result;
  if (!To->isIntegerTy(64))
    return {};
  Wraps = B.CreateOr(
      B.CreateICmpNE(LastOf(Result), B.CreateCast(Kind, LastOf(From), To)),
      Wraps);
  return Result;
}

Line LineFinder::find(Value *V) {
  Type *Element = V->getType()->getScalarType();
  if (!Element->isIntegerTy() || Element->getIntegerBitWidth() < 32)
    return {};
  Value *Zero = Constant::getNullValue(Element);
  if (Value *Shared = getSplatValue(V))
    return {Shared, Zero};
  if (V == B.CreateStepVector(V->getType()))
    return {Zero, ConstantInt::get(Element, 1)};
  if (!isa<FreezeInst, CastInst, BinaryOperator>(V))
    return {};
  const Line Left = of(cast<Instruction>(V)->getOperand(0));
  if (!Left.First || isa<FreezeInst>(V))
    return Left;
  if (const auto *Cast = dyn_cast<CastInst>(V))
    return convert(Cast->getOpcode(), Left, Element);
  const auto *Binary = cast<BinaryOperator>(V);
  const Line Right = of(Binary->getOperand(1));
  return Right.First ? combine(Binary->getOpcode(), Left, Right) : Line();
}

Spacing::Spacing(Emitter &E, Value *Addresses)
    : E(E), Addresses(Addresses), First(Addresses) {
  if (E.IsUniform)
    return;
  LineFinder Lines(E.B);
  const Line Found = Lines.of(Addresses);
  if (!Found.First) {
    findIndex();
    return;
  }
  First = Found.First;
  Step = Found.Step;
  E.leaveIf(E.B.CreateAnd(Lines.Wraps, E.B.CreateIsNotNull(E.GroupBits)));
}

Value *Spacing::addresses() const {
  if (!Step)
    return Addresses;
  return E.B.CreateAdd(
      E.spread(First),
      E.B.CreateMul(E.spread(Step),
                    E.B.CreateStepVector(Addresses->getType())));
}

void Spacing::findIndex() {
  IRBuilder<> &B = E.B;
  Value *Base = B.getInt64(0), *Rest = Addresses;
  for (;;) {
    Value *Left = nullptr, *Right = nullptr;
    const APInt *By = nullptr;
    if (match(Rest, m_Add(m_Value(Left), m_Value(Right)))) {
      if (getSplatValue(Left))
        std::swap(Left, Right);
      Value *Shared = getSplatValue(Right);
      if (!Shared)
        break;
      Base = B.CreateAdd(Base, B.CreateMul(Shared, B.getInt64(Scale)));
    } else if (match(Rest, m_Mul(m_Value(Left), m_APInt(By)))) {
      Scale *= By->getZExtValue();
    } else if (match(Rest, m_Shl(m_Value(Left), m_APInt(By))) && By->ult(64)) {
      Scale <<= By->getZExtValue();
    } else {
      break;
    }
    Rest = Left;
  }
  Value *Lowest = nullptr;
  if (match(Rest, m_ZExtOrSExt(m_Value(Index))) &&
      Index->getType()->getScalarSizeInBits() == 32) {
    Lowest = B.CreateIntCast(B.CreateExtractElement(Index, uint64_t(0)),
                             B.getInt64Ty(), match(Rest, m_SExt(m_Value())));
  } else {
    Index = nullptr;
    Lowest = B.CreateExtractElement(Rest, uint64_t(0));
  }
  First = B.CreateAdd(Base, B.CreateMul(Lowest, B.getInt64(Scale)));
}

Value *Spacing::is(uint64_t Stride) const {
  IRBuilder<> &B = E.B;
  if (Step)
    return B.CreateICmpEQ(Step, B.getInt64(Stride));
  auto Steps = [&](Value *All, Value *From, uint64_t By) {
    Type *T = All->getType();
    Value *Expected =
        B.CreateAdd(E.spread(From), B.CreateMul(B.CreateStepVector(T),
                                                ConstantInt::get(T, By)));
    return B.CreateNot(E.anyActive(B.CreateICmpNE(All, Expected)));
  };
  if (!Index || Scale == 0 || Stride % Scale != 0)
    return Steps(Addresses, First, Stride);
  Value *Lowest = B.CreateExtractElement(Index, uint64_t(0));
  Value *Highest =
      B.CreateAdd(Lowest, B.getInt32((GroupLanes - 1) * Stride / Scale));
  // If the top bit stays, the index wraps neither as signed nor as unsigned.
  return B.CreateAnd(B.CreateIsNotNeg(B.CreateXor(Lowest, Highest)),
                     Steps(Index, Lowest, Stride / Scale));
}

} // namespace wavelift::sim
