#include "Formulas.h"
#include "Emitter.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cmath>

using namespace llvm;

namespace wavelift::sim {

/// Those that LLVM defines to the bit, and their operands without the flags.
static unsigned exactOperands(Intrinsic::ID Id) {
  switch (Id) {
  case Intrinsic::abs:
  case Intrinsic::ctpop:
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::bswap:
  case Intrinsic::bitreverse:
  case Intrinsic::fabs:
  case Intrinsic::sqrt:
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven:
    return 1;
  case Intrinsic::umin:
  case Intrinsic::umax:
  case Intrinsic::smin:
  case Intrinsic::smax:
  case Intrinsic::uadd_sat:
  case Intrinsic::usub_sat:
  case Intrinsic::sadd_sat:
  case Intrinsic::ssub_sat:
  case Intrinsic::copysign:
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
    return 2;
  case Intrinsic::fshl:
  case Intrinsic::fshr:
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return 3;
  default:
    return 0;
  }
}

static bool isOrdinary(const Type *T) {
  T = T->getScalarType();
  return T->isFloatTy() || T->isDoubleTy() || T->isPointerTy() ||
         (T->isIntegerTy() && T->getIntegerBitWidth() <= 64);
}

Formula formulaOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  const bool IsKnown =
      Call ? exactOperands(Call->getIntrinsicID()) != 0
           : isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(I) &&
                 I.getOpcode() != Instruction::FRem;
  return IsKnown && isOrdinary(I.getType()) &&
                 isOrdinary(I.getOperand(0)->getType())
             ? Formula::Origin
             : Formula::None;
}

/// The element of a kernel's type, in the context of the host's code.
static Type *elementOf(IRBuilder<> &B, const Type *T) {
  T = T->getScalarType();
  if (T->isFloatingPointTy())
    return T->isFloatTy() ? B.getFloatTy() : B.getDoubleTy();
  return B.getIntNTy(T->isPointerTy() ? 64 : T->getIntegerBitWidth());
}

static Value *emitIntrinsic(Emitter &E, const Op &O, Intrinsic::ID Id,
                            Type *Element) {
  SmallVector<Value *, 3> In;
  for (unsigned Index = 0; Index < exactOperands(Id); ++Index)
    In.push_back(E.operand(O, Index, Element));
  if (is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, Id))
    In.push_back(E.B.getFalse());
  if (Id == Intrinsic::copysign)
    E.doubt(E.B.CreateFCmpUNO(In[1], In[1]));
  // Where LLVM leaves a choice, these make the hardware's.
  if (Id == Intrinsic::fmuladd)
    Id = Intrinsic::fma;
  else if (Id == Intrinsic::minnum || Id == Intrinsic::maxnum)
    Id =
        Id == Intrinsic::minnum ? Intrinsic::minimumnum : Intrinsic::maximumnum;
  return E.B.CreateIntrinsic(Id, E.shaped(Element), In);
}

static Value *emitDivision(Emitter &E, Instruction::BinaryOps Kind, Value *A,
                           Value *By) {
  IRBuilder<> &B = E.B;
  Type *T = A->getType();
  const bool IsSigned = Kind == Instruction::SDiv || Kind == Instruction::SRem;
  Value *IsOdd = B.CreateIsNull(By);
  if (IsSigned)
    IsOdd = B.CreateOr(IsOdd, B.CreateICmpEQ(By, Constant::getAllOnesValue(T)));
  E.doubt(IsOdd);
  By = B.CreateSelect(IsOdd, ConstantInt::get(T, 1), By);
  if (E.IsUniform || isa<Constant>(By) || T->getScalarSizeInBits() > 32)
    return B.CreateBinOp(Kind, A, By);
  // No vector unit divides integers, but doubles hold these exactly.
  auto Real = [&](Value *V) {
    return B.CreateCast(IsSigned ? Instruction::SIToFP : Instruction::UIToFP, V,
                        E.shaped(B.getDoubleTy()));
  };
  Value *Quotient =
      B.CreateCast(IsSigned ? Instruction::FPToSI : Instruction::FPToUI,
                   B.CreateFDiv(Real(A), Real(By)), T);
  return Kind == Instruction::SDiv || Kind == Instruction::UDiv
             ? Quotient
             : B.CreateSub(A, B.CreateMul(Quotient, By));
}

static Value *emitCast(Emitter &E, Instruction::CastOps Kind, Value *A,
                       Type *To) {
  IRBuilder<> &B = E.B;
  if (Kind != Instruction::FPToSI && Kind != Instruction::FPToUI)
    return B.CreateCast(Kind, A, To);
  const bool IsSigned = Kind == Instruction::FPToSI;
  const double Limit = std::ldexp(1, int(To->getScalarSizeInBits()) - IsSigned);
  Type *From = A->getType();
  E.doubt(B.CreateOr(
      B.CreateFCmpUGE(A, ConstantFP::get(From, Limit)),
      B.CreateFCmpOLT(A, ConstantFP::get(From, IsSigned ? -Limit : 0))));
  return B.CreateFreeze(B.CreateCast(Kind, A, To));
}

static Value *emitOrigin(Emitter &E, const Op &O) {
  IRBuilder<> &B = E.B;
  const Instruction &I = *O.Origin;
  const Type *First = I.getOperand(0)->getType();
  Type *Element = First->isPtrOrPtrVectorTy() ? B.getIntNTy(O.OperandBits)
                                              : elementOf(B, First);
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return emitIntrinsic(E, O, Call->getIntrinsicID(), Element);
  Value *Left = E.operand(O, 0, Element);
  if (const auto *Cast = dyn_cast<CastInst>(&I))
    return emitCast(E, Cast->getOpcode(), Left,
                    E.shaped(elementOf(B, I.getType())));
  if (isa<UnaryOperator>(I))
    return B.CreateFNeg(Left);
  Value *Right = E.operand(O, 1, Element);
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    return B.CreateCmp(Compare->getPredicate(), Left, Right);
  const Instruction::BinaryOps Kind = cast<BinaryOperator>(I).getOpcode();
  if (I.isIntDivRem())
    return emitDivision(E, Kind, Left, Right);
  if (!I.isShift())
    return B.CreateBinOp(Kind, Left, Right);
  Value *Most = ConstantInt::get(Right->getType(), O.OperandBits - 1);
  E.doubt(B.CreateICmpUGT(Right, Most));
  return B.CreateFreeze(B.CreateBinOp(Kind, Left, Right));
}

Value *emitFormula(Emitter &E, const Op &O) {
  IRBuilder<> &B = E.B;
  const unsigned Bits = popcount(O.ResultMask);
  Type *Result = E.shaped(B.getIntNTy(Bits));
  auto In = [&](unsigned Index) { return E.operand(O, Index, Bits); };
  auto Scaled = [&](Instruction::BinaryOps Scaling) {
    Value *Index = B.CreateSExtOrTrunc(E.operand(O, 1, O.OperandBits), Result);
    return B.CreateAdd(In(0), B.CreateBinOp(Scaling, Index, In(2)));
  };
  switch (O.Computes) {
  case Formula::Offset:
    return Scaled(Instruction::Mul);
  case Formula::ShiftedOffset:
    return Scaled(Instruction::Shl);
  case Formula::Extract:
    return B.CreateTrunc(B.CreateLShr(E.operand(O, 0, 64), E.operand(O, 1, 64)),
                         Result);
  case Formula::Deposit:
    return B.CreateOr(In(0), B.CreateShl(In(1), In(2)));
  case Formula::Select:
    return B.CreateSelect(E.operand(O, 0, 1), In(1), In(2));
  default:
    return emitOrigin(E, O);
  }
}

} // namespace wavelift::sim
