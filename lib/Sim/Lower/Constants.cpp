// Turns LLVM's constants into the contents of registers and of memory.

#include "Program.h"
#include "llvm/IR/Operator.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

static unsigned elementCount(const Type *T) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  return T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
}

static bool hasElements(const Type *T) {
  return T->isVectorTy() || T->isAggregateType();
}

SmallVector<unsigned, 4> partWidths(Type *T, const DataLayout &Layout) {
  SmallVector<unsigned, 4> Widths;
  if (hasElements(T)) {
    for (unsigned Each = 0; Each < elementCount(T); ++Each)
      Widths.append(
          partWidths(T->getContainedType(T->isStructTy() ? Each : 0), Layout));
  } else if (T->isSized()) {
    unsigned Bits = Layout.getTypeSizeInBits(T);
    for (unsigned At = 0; At < Bits; At += 64)
      Widths.push_back(std::min(64U, Bits - At));
  }
  return Widths;
}

std::optional<uint64_t> Program::evaluate(const ConstantExpr &Expression,
                                          SetVector<unsigned> *Slots) const {
  const DataLayout &Layout = Source->getDataLayout();
  SmallVector<uint64_t, 2> In;
  for (const Use &Operand : Expression.operands())
    if (!evaluate(*cast<Constant>(Operand), In, Slots))
      return std::nullopt;
  if (In.size() != Expression.getNumOperands())
    return std::nullopt;
  Type *From = Expression.getOperand(0)->getType();
  switch (Expression.getOpcode()) {
  case Instruction::GetElementPtr: {
    APInt Offset(Layout.getIndexTypeSizeInBits(From), 0);
    if (!cast<GEPOperator>(Expression).accumulateConstantOffset(Layout, Offset))
      return std::nullopt;
    return In[0] + Offset.getSExtValue();
  }
  case Instruction::AddrSpaceCast:
    // In the 32-bit address spaces, null has all bits set.
    if (uint64_t Aperture = apertureOf(From->getPointerAddressSpace()))
      return In[0] == UINT32_MAX ? 0 : In[0] + Aperture;
    return !In[0] && apertureOf(Expression.getType()->getPointerAddressSpace())
               ? UINT32_MAX
               : In[0];
  case Instruction::Add:
    return In[0] + In[1];
  case Instruction::Sub:
    return In[0] - In[1];
  case Instruction::Xor:
    return In[0] ^ In[1];
  default:
    return Expression.isCast() ? std::optional(In[0]) : std::nullopt;
  }
}

bool Program::evaluate(const Constant &C, SmallVectorImpl<uint64_t> &Parts,
                       SetVector<unsigned> *Slots) const {
  if (hasElements(C.getType())) {
    for (unsigned Each = 0; Each < elementCount(C.getType()); ++Each) {
      const Constant *Element = C.getAggregateElement(Each);
      if (!Element || !evaluate(*Element, Parts, Slots))
        return false;
    }
    return true;
  }
  SmallVector<unsigned, 4> Widths =
      partWidths(C.getType(), Source->getDataLayout());
  if (isa<UndefValue>(C) || C.isNullValue()) {
    uint64_t Fill = C.isNullValue() ? 0 : JunkByte * 0x0101010101010101ULL;
    for (unsigned Bits : Widths)
      Parts.push_back(Fill & maskTrailingOnes<uint64_t>(Bits));
    return true;
  }
  if (isa<ConstantInt, ConstantFP>(C)) {
    APInt Bits = isa<ConstantInt>(C)
                     ? C.getUniqueInteger()
                     : cast<ConstantFP>(C).getValue().bitcastToAPInt();
    append_range(Parts, ArrayRef(Bits.getRawData(), Bits.getNumWords()));
    return true;
  }
  if (const auto *Alias = dyn_cast<GlobalAlias>(&C))
    return evaluate(*Alias->getAliasee(), Parts, Slots);
  if (const auto *Global = dyn_cast<GlobalValue>(&C)) {
    Parts.push_back(Addresses.lookup(Global));
    if (Slots && Global->getAddressSpace() == SharedSpace)
      Slots->insert(Parts.back() >> SharedSlotBits);
    return true;
  }
  const auto *Expression = dyn_cast<ConstantExpr>(&C);
  std::optional<uint64_t> Value = Expression && Widths.size() == 1
                                      ? evaluate(*Expression, Slots)
                                      : std::nullopt;
  if (Value)
    Parts.push_back(*Value & maskTrailingOnes<uint64_t>(Widths[0]));
  return Value.has_value();
}

bool Program::initialize(const Constant &Value, char *Bytes) const {
  const DataLayout &Layout = Source->getDataLayout();
  Type *T = Value.getType();
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&Value)) {
    copy(Data->getRawDataValues(), Bytes);
    return true;
  }
  std::memset(Bytes, 0, Layout.getTypeAllocSize(T));
  if (isa<UndefValue>(Value) || Value.isNullValue())
    return true;
  if (!hasElements(T)) {
    SmallVector<uint64_t, 2> Parts;
    if (!evaluate(Value, Parts))
      return false;
    std::memcpy(Bytes, Parts.data(), Layout.getTypeStoreSize(T));
    return true;
  }
  for (unsigned Each = 0; Each < elementCount(T); ++Each) {
    const Constant *Element = Value.getAggregateElement(Each);
    if (!Element)
      return false;
    uint64_t Offset = T->isStructTy()
                          ? Layout.getStructLayout(cast<StructType>(T))
                                ->getElementOffset(Each)
                          : Layout.getTypeAllocSize(Element->getType()) * Each;
    if (!initialize(*Element, Bytes + Offset))
      return false;
  }
  return true;
}

} // namespace wavelift::sim
