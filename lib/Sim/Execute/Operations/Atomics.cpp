#include "Atomics.h"
#include "Half.h"
#include "Lanewise.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace wavelift::sim {

template <class T> static T applyFloat(AtomicRMWInst::BinOp Kind, T Old, T B) {
  switch (Kind) {
  case AtomicRMWInst::FAdd:
    return Old + B;
  case AtomicRMWInst::FSub:
    return Old - B;
  case AtomicRMWInst::FMax:
    return std::fmax(Old, B);
  case AtomicRMWInst::FMin:
    return std::fmin(Old, B);
  case AtomicRMWInst::FMaximum:
    return std::isunordered(Old, B) ? Old + B : std::fmax(Old, B);
  default:
    return std::isunordered(Old, B) ? Old + B : std::fmin(Old, B);
  }
}

[[gnu::always_inline]] static inline uint64_t
applyElement(AtomicRMWInst::BinOp Kind, const Type &Element, uint64_t Old,
             uint64_t B) {
  if (Element.isFloatTy())
    return toBits(applyFloat(Kind, fromBits<float>(Old), fromBits<float>(B)));
  if (Element.isDoubleTy())
    return toBits(applyFloat(Kind, fromBits<double>(Old), fromBits<double>(B)));
  if (Element.isHalfTy())
    return floatToHalf(applyFloat(Kind, halfToFloat(Old), halfToFloat(B)));
  return floatToBfloat(applyFloat(Kind, bfloatToFloat(Old), bfloatToFloat(B)));
}

template <AtomicRMWInst::BinOp Kind>
static uint64_t apply(const Type &Element, unsigned Bits, uint64_t Old,
                      uint64_t Operand) {
  bool IsLess = SignExtend64(Old, Bits) < SignExtend64(Operand, Bits);
  switch (Kind) {
  case AtomicRMWInst::Xchg:
    return Operand;
  case AtomicRMWInst::Add:
    return Old + Operand;
  case AtomicRMWInst::Sub:
    return Old - Operand;
  case AtomicRMWInst::And:
    return Old & Operand;
  case AtomicRMWInst::Nand:
    return ~(Old & Operand);
  case AtomicRMWInst::Or:
    return Old | Operand;
  case AtomicRMWInst::Xor:
    return Old ^ Operand;
  case AtomicRMWInst::Max:
    return IsLess ? Operand : Old;
  case AtomicRMWInst::Min:
    return IsLess ? Old : Operand;
  case AtomicRMWInst::UMax:
    return std::max(Old, Operand);
  case AtomicRMWInst::UMin:
    return std::min(Old, Operand);
  case AtomicRMWInst::UIncWrap:
    return Old >= Operand ? 0 : Old + 1;
  case AtomicRMWInst::UDecWrap:
    return Old == 0 || Old > Operand ? Operand : Old - 1;
  case AtomicRMWInst::USubCond:
    return Old >= Operand ? Old - Operand : Old;
  case AtomicRMWInst::USubSat:
    return Old >= Operand ? Old - Operand : 0;
  default:
    break;
  }
  if (Bits == 32 && Element.isFloatTy())
    return applyElement(Kind, Element, Old, Operand);
  unsigned Step = Element.isDoubleTy() ? 64 : Element.isFloatTy() ? 32 : 16;
  uint64_t Packed = 0;
  for (unsigned At = 0; At < Bits; At += Step)
    Packed |= applyElement(Kind, Element, Old >> At, Operand >> At) << At;
  return Packed;
}

template <unsigned... Kinds>
static auto applierOf(unsigned Kind,
                      std::integer_sequence<unsigned, Kinds...>) {
  static constexpr std::array Table{apply<AtomicRMWInst::BinOp(Kinds)>...};
  return Table[Kind];
}

AtomicUpdate::AtomicUpdate(const Op &Site)
    : Apply(applierOf(
          cast<AtomicRMWInst>(Site.Origin)->getOperation(),
          std::make_integer_sequence<unsigned,
                                     AtomicRMWInst::LAST_BINOP + 1>())),
      Element(*Site.Origin->getType()->getScalarType()),
      Bits(Site.Immediate * 8) {}

} // namespace wavelift::sim
