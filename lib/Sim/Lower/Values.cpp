// Translates casts, arithmetic, and the instructions that take vectors and
// aggregates apart. Most of the last only rename registers.

#include "Compile/Formulas.h"
#include "Execute/Operations/Arithmetic.h"
#include "Execute/Operations/Half.h"
#include "Execute/Operations/Lanewise.h"
#include "Execute/Operations/Operations.h"
#include "Lowering.h"

using namespace llvm;

namespace wavelift::sim {

static bool isWide(const Type *T) { return T->getScalarSizeInBits() > 64; }

static bool isNarrowFloat(const Type *T) {
  return T->getScalarType()->is16bitFPTy();
}

Regs Lowering::repack(ArrayRef<Reg> Parts, ArrayRef<unsigned> From,
                      ArrayRef<unsigned> To) {
  Handler Extract =
      vectorOp([](uint64_t A, uint64_t By) { return A >> By % 64; });
  Handler Deposit = vectorOp(
      [](uint64_t Low, uint64_t A, uint64_t By) { return Low | A << By % 64; });
  Regs Packed;
  unsigned Consumed = 0;
  for (unsigned Wanted : To) {
    Reg Gathered = constant(0);
    for (unsigned Filled = 0; Filled < Wanted && !Parts.empty();) {
      unsigned Taken = std::min(Wanted - Filled, From[0] - Consumed);
      Reg Piece =
          Taken == From[0]
              ? Parts[0]
              : computing(Formula::Extract,
                          emit(Extract, {Parts[0], constant(Consumed)}, Taken));
      Gathered =
          Filled ? computing(Formula::Deposit,
                             emit(Deposit, {Gathered, Piece, constant(Filled)},
                                  Wanted))
                 : Piece;
      Filled += Taken;
      Consumed += Taken;
      if (Consumed == From[0]) {
        Parts = Parts.drop_front();
        From = From.drop_front();
        Consumed = 0;
      }
    }
    Packed.push_back(Gathered);
  }
  return Packed;
}

Reg Lowering::select(Reg Condition, Reg IfTrue, Reg IfFalse, unsigned Bits) {
  Handler Choose = vectorOp([](uint64_t Bit, uint64_t A, uint64_t B) {
    return (A & -Bit) | (B & (Bit - 1));
  });
  return IfTrue == IfFalse
             ? IfTrue
             : computing(Formula::Select,
                         emit(Choose, {Condition, IfTrue, IfFalse}, Bits));
}

Reg Lowering::equals(Reg A, Reg B) {
  return emit(vectorOp([](uint64_t A, uint64_t B) { return A == B; }), {A, B});
}

Reg Lowering::convertFloat(Reg Value, Type *From, Type *To) {
  From = From->getScalarType();
  To = To->getScalarType();
  if (From->isHalfTy())
    Value = emit(vectorOp([](uint32_t A) { return halfToFloat(A); }), Value);
  else if (From->isBFloatTy())
    Value = emit(vectorOp([](uint32_t A) { return bfloatToFloat(A); }), Value);
  else if (From->isDoubleTy() && To->isFloatTy())
    Value = emit(vectorOp([](double A) { return float(A); }), Value);
  else if (From->isDoubleTy())
    Value = emit(scalarOp([](double A) { return roundToOdd(A); }), Value);

  if (To->isHalfTy())
    return emit(scalarOp([](float A) { return floatToHalf(A); }), Value);
  if (To->isBFloatTy())
    return emit(vectorOp([](float A) { return floatToBfloat(A); }), Value);
  if (To->isDoubleTy())
    return emit(vectorOp([](float A) { return double(A); }), Value);
  return Value;
}

Reg Lowering::castAddress(Reg Address, unsigned From, unsigned To) {
  // In the 32-bit address spaces, null has all bits set.
  if (apertureOf(From))
    Address = emit(vectorOp([](uint64_t A, uint64_t Aperture) {
                     return A == UINT32_MAX ? 0 : A + Aperture;
                   }),
                   {Address, constant(apertureOf(From))});
  if (apertureOf(To))
    Address = emit(vectorOp([](uint64_t A) { return A ? A : UINT32_MAX; }),
                   Address, 32);
  return Address;
}

Lowering::Lowered Lowering::lowerCast(const CastInst &I) {
  Type *From = I.getSrcTy(), *To = I.getDestTy();
  Regs Parts = allOperands();
  auto Each = [&](auto Convert) {
    for (Reg &Part : Parts)
      Part = Convert(Part);
    return Parts;
  };
  switch (I.getOpcode()) {
  case Instruction::BitCast:
    return repack(Parts, widthsOf(From), widthsOf(To));
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
  case Instruction::IntToPtr:
    if (!To->isVectorTy())
      return repack(Parts, widthsOf(From), widthsOf(To));
    if (isWide(From) || isWide(To))
      return lowerArithmetic(I);
    return Each([&](Reg Part) {
      return repack(Part, widthsOf(From)[0], widthsOf(To)[0])[0];
    });
  case Instruction::SExt:
    if (isWide(To) && !isWide(From) && !To->isVectorTy()) {
      Handler Extend = vectorOp(
          [](Signed A, uint64_t Shift) { return A.Value >> Shift % 64; });
      Regs Words;
      for (unsigned Bits : widthsOf(To))
        Words.push_back(emit(Extend,
                             {Parts[0], constant(Words.empty() ? 0 : 63)}, Bits,
                             From->getIntegerBitWidth()));
      return Words;
    }
    return lowerArithmetic(I);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return Each([&](Reg Part) {
      return computing(formulaOf(I), convertFloat(Part, From, To));
    });
  case Instruction::AddrSpaceCast:
    return Each([&](Reg Part) {
      return castAddress(Part, From->getPointerAddressSpace(),
                         To->getPointerAddressSpace());
    });
  default:
    return lowerArithmetic(I);
  }
}

Lowering::Lowered Lowering::lowerSelect(const SelectInst &I) {
  Regs Conditions = valueOf(I.getCondition());
  Regs Chosen = valueOf(I.getTrueValue()), Others = valueOf(I.getFalseValue());
  SmallVector<unsigned, 4> Widths = widthsOf(I.getType());
  for (auto [Part, Row] : enumerate(Chosen))
    Row = select(Conditions[Part * Conditions.size() / Chosen.size()], Row,
                 Others[Part], Widths[Part]);
  return Chosen;
}

Lowering::Lowered Lowering::lowerElementAccess(const Instruction &I) {
  bool Inserts = isa<InsertElementInst>(I);
  Regs Vector = valueOf(I.getOperand(0));
  size_t Size = widthsOf(I.getOperand(0)->getType()->getScalarType()).size();
  Regs Element = Inserts ? valueOf(I.getOperand(1))
                         : Regs(ArrayRef(Vector).take_front(Size));
  const Value *Index = I.getOperand(Inserts ? 2 : 1);
  const auto *Fixed = dyn_cast<ConstantInt>(Index);
  for (size_t At = 0; At < Vector.size() / Size; ++At) {
    if (Fixed && !Fixed->equalsInt(At))
      continue;
    Reg Hit = Fixed ? 0 : equals(valueOf(Index)[0], constant(At));
    for (size_t Part = 0; Part < Size; ++Part) {
      Reg &To = Inserts ? Vector[At * Size + Part] : Element[Part];
      Reg From = Inserts ? Element[Part] : Vector[At * Size + Part];
      To = Fixed ? From : select(Hit, From, To);
    }
  }
  return Inserts ? Vector : Element;
}

Lowering::Lowered Lowering::lowerShuffle(const ShuffleVectorInst &I) {
  Regs Both = allOperands(), Chosen;
  size_t Size = widthsOf(I.getType()->getScalarType()).size();
  for (int Index : I.getShuffleMask())
    append_range(Chosen, ArrayRef(Both).slice(std::max(Index, 0) * Size, Size));
  return Chosen;
}

Lowering::Lowered Lowering::lowerMemberAccess(const Instruction &I) {
  const auto *Insert = dyn_cast<InsertValueInst>(&I);
  Type *Member = I.getOperand(0)->getType();
  size_t First = 0;
  for (unsigned Index :
       Insert ? Insert->indices() : cast<ExtractValueInst>(I).indices()) {
    for (unsigned Before = 0; Before < Index; ++Before)
      First +=
          widthsOf(ExtractValueInst::getIndexedType(Member, Before)).size();
    Member = ExtractValueInst::getIndexedType(Member, Index);
  }
  Regs Whole = valueOf(I.getOperand(0));
  if (!Insert)
    return Regs(ArrayRef(Whole).slice(First, widthsOf(Member).size()));
  copy(valueOf(I.getOperand(1)), Whole.begin() + First);
  return Whole;
}

/// Applies Run to each element of the current instruction's operands, or to
/// all of them at once if the result is a scalar. Arithmetic on 16-bit floats
/// is done on doubles, which is exact enough to round correctly.
Regs Lowering::applyToElements(Handler Run, Type *Result) {
  const auto *Call = dyn_cast<CallBase>(Current);
  Type *Double = Type::getDoubleTy(F.getContext());
  bool Widens = !worksOnBits(*Current);
  SmallVector<Regs, 3> Operands;
  for (const Use &Each : Call ? Call->args() : Current->operands()) {
    Operands.push_back(valueOf(Each));
    if (Widens && isNarrowFloat(Each->getType()))
      for (Reg &Part : Operands.back())
        Part = convertFloat(Part, Each->getType(), Double);
  }

  bool Narrows = Widens && isNarrowFloat(Result);
  unsigned OperandBits = widthsOf(Current->getOperand(0)->getType())[0];
  Regs Elements;
  for (unsigned Bits : widthsOf(Result)) {
    Regs In;
    for (const Regs &Each : Operands) {
      if (Result->isVectorTy())
        In.push_back(Each[Elements.size() % Each.size()]);
      else
        In.append(Each);
    }
    In.push_back(constant(OperandBits));
    Reg Element = computing(formulaOf(*Current),
                            emit(Run, In, Narrows ? 64 : Bits, OperandBits));
    Elements.push_back(Narrows ? convertFloat(Element, Double, Result)
                               : Element);
  }
  return Elements;
}

Lowering::Lowered Lowering::lowerArithmetic(const Instruction &I) {
  if (I.mayReadOrWriteMemory() || I.getType()->isVoidTy())
    return std::nullopt;
  Type *First = I.getOperand(0)->getType();
  if (isWide(First) || isWide(I.getType())) {
    bool IsPlain = isa<BinaryOperator, ICmpInst>(I) && First->isIntegerTy();
    return emitWhole(IsPlain ? ops::wideInteger : ops::fold, allOperands());
  }
  SmallVector<Handler, 2> Handlers = arithmeticOf(I);
  if (Handlers.empty())
    return emitWhole(ops::fold, allOperands());
  Regs Parts;
  Type *Result = I.getType();
  for (auto [Member, Run] : enumerate(Handlers))
    Parts.append(applyToElements(
        Run, Result->isStructTy() ? Result->getContainedType(Member) : Result));
  return Parts;
}

} // namespace wavelift::sim
