// Rare operations, computed a lane at a time with LLVM's own arithmetic.

#include "Execute/Block.h"
#include "Lower/Program.h"
#include "Operations.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace wavelift::sim {

/// Takes one scalar's parts from the front of Rows.
static APInt takeScalar(const Wave &W, unsigned Lane, unsigned Bits,
                        ArrayRef<Reg> &Rows) {
  SmallVector<uint64_t, 2> Words;
  for (unsigned At = 0; At < Bits; At += 64)
    Words.push_back(W.in(Rows.consume_front())[Lane]);
  return APInt(Bits, Words);
}

static APInt divide(unsigned Opcode, const APInt &A, const APInt &B) {
  if (B.isZero())
    return APInt::getAllOnes(A.getBitWidth());
  if (Opcode == Instruction::UDiv || Opcode == Instruction::URem)
    return Opcode == Instruction::UDiv ? A.udiv(B) : A.urem(B);
  return Opcode == Instruction::SDiv ? A.sdiv(B) : A.srem(B);
}

static APInt compute(const Instruction &I, const APInt &A, const APInt &B) {
  switch (I.getOpcode()) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::Shl:
    return A.shl(B);
  case Instruction::LShr:
    return A.lshr(B);
  case Instruction::AShr:
    return A.ashr(B);
  case Instruction::ICmp:
    return APInt(1, ICmpInst::compare(A, B, cast<ICmpInst>(I).getPredicate()));
  default:
    return divide(I.getOpcode(), A, B);
  }
}

void ops::wideInteger(Wave &W, const Op &O) {
  unsigned Bits = O.Origin->getOperand(0)->getType()->getIntegerBitWidth();
  W.forEachActive([&](unsigned Lane) {
    ArrayRef<Reg> Rows = O.In;
    APInt A = takeScalar(W, Lane, Bits, Rows);
    APInt Result = compute(*O.Origin, A, takeScalar(W, Lane, Bits, Rows));
    for (auto [Word, Row] : enumerate(O.Out))
      W.out(Row)[Lane] = Result.getRawData()[Word];
  });
}

static RoundingMode roundingOf(const Wave &W, const Instruction &I) {
  std::optional<RoundingMode> Stated =
      cast<ConstrainedFPIntrinsic>(I).getRoundingMode();
  if (Stated && *Stated != RoundingMode::Dynamic)
    return *Stated;
  constexpr RoundingMode Modes[] = {
      RoundingMode::NearestTiesToEven, RoundingMode::TowardPositive,
      RoundingMode::TowardNegative, RoundingMode::TowardZero};
  return Modes[W.Mode >> (I.getType()->getScalarType()->isFloatTy() ? 0 : 2) &
               3];
}

void ops::rounded(Wave &W, const Op &O) {
  const fltSemantics &Format =
      O.Origin->getType()->getScalarType()->getFltSemantics();
  RoundingMode Mode = roundingOf(W, *O.Origin);
  W.forEachActive([&](unsigned Lane) {
    ArrayRef<Reg> Rows = O.In;
    auto Take = [&] {
      return APFloat(Format,
                     takeScalar(W, Lane, APFloat::getSizeInBits(Format), Rows));
    };
    APFloat A = Take(), B = Take();
    switch (cast<IntrinsicInst>(O.Origin)->getIntrinsicID()) {
    case Intrinsic::experimental_constrained_fadd:
      A.add(B, Mode);
      break;
    case Intrinsic::experimental_constrained_fsub:
      A.subtract(B, Mode);
      break;
    case Intrinsic::experimental_constrained_fmul:
      A.multiply(B, Mode);
      break;
    case Intrinsic::experimental_constrained_fdiv:
      A.divide(B, Mode);
      break;
    default:
      A.fusedMultiplyAdd(B, Take(), Mode);
    }
    W.out(O.Out[0])[Lane] = A.bitcastToAPInt().getZExtValue();
  });
}

/// Null for a type that has no constants to stand for a register's value.
static Constant *takeConstant(const Wave &W, unsigned Lane, Type *T,
                              ArrayRef<Reg> &Rows) {
  if (!T->isIntOrIntVectorTy() && !T->isFPOrFPVectorTy())
    return nullptr;
  if (auto *Vector = dyn_cast<FixedVectorType>(T)) {
    SmallVector<Constant *> Elements(Vector->getNumElements());
    for (Constant *&Each : Elements)
      Each = takeConstant(W, Lane, T->getScalarType(), Rows);
    return ConstantVector::get(Elements);
  }
  APInt Bits = takeScalar(W, Lane, T->getScalarSizeInBits(), Rows);
  return T->isIntegerTy()
             ? ConstantInt::get(T, Bits)
             : ConstantFP::get(T, APFloat(T->getFltSemantics(), Bits));
}

static Constant *foldLane(const Wave &W, unsigned Lane, const Op &O) {
  const auto *Call = dyn_cast<CallBase>(O.Origin);
  ArrayRef<Reg> Rows = O.In;
  SmallVector<Constant *> Operands;
  for (const Use &Each : Call ? Call->args() : O.Origin->operands()) {
    Operands.push_back(takeConstant(W, Lane, Each->getType(), Rows));
    if (!Operands.back())
      return nullptr;
  }
  if (Call)
    Operands.push_back(Call->getCalledFunction());
  return ConstantFoldInstOperands(O.Origin, Operands,
                                  O.Origin->getDataLayout());
}

void ops::fold(Wave &W, const Op &O) {
  Program &Owner = *W.Owner.Context.Request.Function->Owner;
  std::scoped_lock Guard(Owner.ContextLock);
  W.forEachActive([&](unsigned Lane) {
    Constant *Result = foldLane(W, Lane, O);
    SmallVector<uint64_t> Words;
    if (!Result || !Owner.evaluate(*Result, Words))
      return unsupported(W, O);
    for (auto [Row, Word] : zip(O.Out, Words))
      W.out(Row)[Lane] = Word;
  });
}

} // namespace wavelift::sim
