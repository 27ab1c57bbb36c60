#include "Arithmetic.h"
#include "Lanewise.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cmath>

using namespace llvm;

namespace wavelift::sim {

using U = uint64_t;

/// Shift counts wrap at the width of the register that holds the value.
static U wrapShift(U Count, U Bits) { return Count & (Bits > 32 ? 63 : 31); }

static Handler integerOperator(unsigned Opcode) {
  switch (Opcode) {
  case Instruction::Add:
    return vectorOp([](U A, U B) { return A + B; });
  case Instruction::Sub:
    return vectorOp([](U A, U B) { return A - B; });
  case Instruction::Mul:
    return vectorOp([](U A, U B) { return A * B; });
  case Instruction::And:
    return vectorOp([](U A, U B) { return A & B; });
  case Instruction::Or:
    return vectorOp([](U A, U B) { return A | B; });
  case Instruction::Xor:
    return vectorOp([](U A, U B) { return A ^ B; });
  case Instruction::Shl:
    return vectorOp([](U A, U B, U Bits) { return A << wrapShift(B, Bits); });
  case Instruction::LShr:
    return vectorOp([](U A, U B, U Bits) { return A >> wrapShift(B, Bits); });
  case Instruction::AShr:
    return vectorOp(
        [](Signed A, U B, U Bits) { return A.Value >> wrapShift(B, Bits); });
  case Instruction::SExt:
    return vectorOp([](Signed A) { return A.Value; });
  case Instruction::UDiv:
    return scalarOp([](U A, U B) { return B ? A / B : ~U(0); });
  case Instruction::URem:
    return scalarOp([](U A, U B) { return B ? A % B : A; });
  case Instruction::SDiv:
    return scalarOp([](Signed A, Signed B) -> U {
      if (B.Value == 0 || B.Value == -1)
        return B.Value ? -U(A.Value) : ~U(0);
      return A.Value / B.Value;
    });
  case Instruction::SRem:
    return scalarOp([](Signed A, Signed B) -> U {
      if (B.Value == 0 || B.Value == -1)
        return B.Value ? 0 : A.Value;
      return A.Value % B.Value;
    });
  default:
    return nullptr;
  }
}

/// Converts as the hardware does: out of range saturates, and NaN gives zero.
template <class Int> static Handler toInteger(bool Single) {
  return scalarOp(Single, []<class T>(T A) -> Int {
    using Limits = std::numeric_limits<Int>;
    if (A >= T(Limits::max()))
      return Limits::max();
    if (A <= T(Limits::min()))
      return Limits::min();
    return std::isnan(A) ? 0 : Int(A);
  });
}

static Handler floatOperator(const Instruction &I, bool Single) {
  bool IsLong = I.getType()->getScalarSizeInBits() > 32;
  switch (I.getOpcode()) {
  case Instruction::FNeg:
    return vectorOp([](U A, U Bits) { return A ^ U(1) << (Bits - 1) % 64; });
  case Instruction::FAdd:
    return vectorOp(Single, []<class T>(T A, T B) { return A + B; });
  case Instruction::FSub:
    return vectorOp(Single, []<class T>(T A, T B) { return A - B; });
  case Instruction::FMul:
    return vectorOp(Single, []<class T>(T A, T B) { return A * B; });
  case Instruction::FDiv:
    return vectorOp(Single, []<class T>(T A, T B) { return A / B; });
  case Instruction::FRem:
    return scalarOp(Single, []<class T>(T A, T B) { return std::fmod(A, B); });
  case Instruction::FPToSI:
    return IsLong ? toInteger<int64_t>(Single) : toInteger<int32_t>(Single);
  case Instruction::FPToUI:
    return IsLong ? toInteger<uint64_t>(Single) : toInteger<uint32_t>(Single);
  case Instruction::SIToFP:
    return Single ? scalarOp([](Signed A) { return float(A.Value); })
                  : scalarOp([](Signed A) { return double(A.Value); });
  case Instruction::UIToFP:
    return Single ? scalarOp([](U A) { return float(A); })
                  : scalarOp([](U A) { return double(A); });
  default:
    return nullptr;
  }
}

static Handler integerComparison(CmpInst::Predicate Kind) {
  switch (Kind) {
  case CmpInst::ICMP_EQ:
    return vectorOp([](U A, U B) { return A == B; });
  case CmpInst::ICMP_NE:
    return vectorOp([](U A, U B) { return A != B; });
  case CmpInst::ICMP_ULT:
    return vectorOp([](U A, U B) { return A < B; });
  case CmpInst::ICMP_ULE:
    return vectorOp([](U A, U B) { return A <= B; });
  case CmpInst::ICMP_UGT:
    return vectorOp([](U A, U B) { return A > B; });
  case CmpInst::ICMP_UGE:
    return vectorOp([](U A, U B) { return A >= B; });
  case CmpInst::ICMP_SLT:
    return vectorOp([](Signed A, Signed B) { return A.Value < B.Value; });
  case CmpInst::ICMP_SLE:
    return vectorOp([](Signed A, Signed B) { return A.Value <= B.Value; });
  case CmpInst::ICMP_SGT:
    return vectorOp([](Signed A, Signed B) { return A.Value > B.Value; });
  default:
    return vectorOp([](Signed A, Signed B) { return A.Value >= B.Value; });
  }
}

/// A predicate's four bits say which outcomes of a comparison make it true.
template <unsigned Kind> static Handler floatComparison(bool Single) {
  return vectorOp(Single, []<class T>(T A, T B) {
    return (Kind & CmpInst::FCMP_OEQ && A == B) ||
           (Kind & CmpInst::FCMP_OGT && A > B) ||
           (Kind & CmpInst::FCMP_OLT && A < B) ||
           (Kind & CmpInst::FCMP_UNO && std::isunordered(A, B));
  });
}

template <unsigned... Kinds>
static Handler floatComparison(unsigned Kind, bool Single,
                               std::integer_sequence<unsigned, Kinds...>) {
  return std::array{floatComparison<Kinds>(Single)...}[Kind];
}

/// Whether the first floating-point type that the instruction has is float.
static bool isSingle(const Instruction &I) {
  for (const Use &Each : I.operands())
    if (Each->getType()->isFPOrFPVectorTy())
      return Each->getType()->getScalarType()->isFloatTy();
  return I.getType()->getScalarType()->isFloatTy();
}

bool worksOnBits(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getOpcode() == Instruction::FNeg ||
         (Call && is_contained({Intrinsic::fabs, Intrinsic::copysign},
                               Call->getIntrinsicID()));
}

SmallVector<Handler, 2> arithmeticOf(const Instruction &I) {
  bool Single = isSingle(I);
  Handler Found = nullptr;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Intrinsic::ID Id = Call->getIntrinsicID();
    // A narrow subnormal would be a normal double.
    if (Id == Intrinsic::is_fpclass &&
        I.getOperand(0)->getType()->getScalarSizeInBits() < 32)
      return {};
    if (auto Handlers = integerIntrinsic(Id); !Handlers.empty())
      return Handlers;
    if (auto Handlers = floatIntrinsic(Id, Single); !Handlers.empty())
      return Handlers;
    Found = amdgpuIntrinsic(Id, Single);
  } else if (const auto *Compare = dyn_cast<CmpInst>(&I)) {
    Found = Compare->isIntPredicate()
                ? integerComparison(Compare->getPredicate())
                : floatComparison(Compare->getPredicate(), Single,
                                  std::make_integer_sequence<unsigned, 16>());
  } else if (Handler Integer = integerOperator(I.getOpcode())) {
    Found = Integer;
  } else {
    Found = floatOperator(I, Single);
  }
  return SmallVector<Handler, 2>(Found ? 1 : 0, Found);
}

} // namespace wavelift::sim
