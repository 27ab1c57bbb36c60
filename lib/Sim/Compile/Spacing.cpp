#include "Spacing.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace PatternMatch;

namespace wavelift::sim {

Spacing::Spacing(Emitter &E, Value *Addresses)
    : E(E), Addresses(Addresses), First(Addresses) {
  if (E.IsUniform)
    return;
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
