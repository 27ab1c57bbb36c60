// Translates one prepared function to register code.

#ifndef WAVELIFT_LIB_SIM_LOWER_LOWERING_H
#define WAVELIFT_LIB_SIM_LOWER_LOWERING_H

#include "Program.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>

namespace wavelift::sim {

class Lowering {
public:
  Lowering(Program &Owner, llvm::Function &F);
  FunctionCode run();

private:
  /// Nothing for an instruction that the simulator does not support.
  using Lowered = std::optional<Regs>;
  using Members = llvm::DenseMap<const llvm::Loop *,
                                 llvm::SmallVector<const llvm::BasicBlock *>>;

  // Lowering.cpp: registers and control flow.
  Regs fresh(size_t Count);
  Reg constant(uint64_t Value);
  Regs valueOf(const llvm::Value *V);
  /// The parts of all operands of the current instruction, in a row.
  Regs allOperands();
  llvm::SmallVector<unsigned, 4> widthsOf(llvm::Type *T) const {
    return partWidths(T, Layout);
  }
  Op &append(Handler Run, llvm::ArrayRef<Reg> In = {}, size_t Results = 0);
  /// Appends an operation that has one result.
  Reg emit(Handler Run, llvm::ArrayRef<Reg> In, unsigned ResultBits = 64,
           unsigned OperandBits = 64);
  /// Gives a formula to the operation that has just been appended.
  Reg computing(Formula How, Reg Result) {
    Code.Ops.back().Computes = How;
    return Result;
  }
  /// Appends an operation that gives the current instruction's whole result.
  Regs emitWhole(Handler Run, llvm::ArrayRef<Reg> In, uint64_t Immediate = 0);
  void lowerParameters();
  Regs steadyRegisters();
  void lowerRegion(const llvm::Loop *Region, const Members &Contents);
  void lowerBlock(const llvm::BasicBlock &Block);
  Lowered lower(const llvm::Instruction &I);
  Lowered lowerTerminator(const llvm::Instruction &I);
  void move(llvm::ArrayRef<Reg> From, llvm::ArrayRef<Reg> To,
            llvm::ArrayRef<unsigned> Widths);
  void setPhis(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  const llvm::BasicBlock *headerToSetEarly(const llvm::BranchInst &Branch);
  void lowerEdge(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  const void *labelOf(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  void aimAt(const void *Label, size_t At, unsigned Side);

  // LowerValues.cpp: casts, vectors and aggregates.
  /// Reads the bits of parts of one shape as another, cut or padded with zeros.
  Regs repack(llvm::ArrayRef<Reg> Parts, llvm::ArrayRef<unsigned> From,
              llvm::ArrayRef<unsigned> To);
  Reg select(Reg Condition, Reg IfTrue, Reg IfFalse, unsigned Bits = 64);
  Reg equals(Reg A, Reg B);
  Reg convertFloat(Reg Value, llvm::Type *From, llvm::Type *To);
  Reg castAddress(Reg Address, unsigned From, unsigned To);
  Lowered lowerCast(const llvm::CastInst &I);
  Lowered lowerSelect(const llvm::SelectInst &I);
  Lowered lowerElementAccess(const llvm::Instruction &I);
  Lowered lowerShuffle(const llvm::ShuffleVectorInst &I);
  Lowered lowerMemberAccess(const llvm::Instruction &I);
  Lowered lowerArithmetic(const llvm::Instruction &I);
  Regs applyToElements(Handler Run, llvm::Type *Result);

  // LowerMemory.cpp.
  Reg offsetAddress(Reg Address, Reg Index, unsigned IndexBits, uint64_t Scale,
                    unsigned AddressBits);
  Lowered lowerAddress(const llvm::GetElementPtrInst &I);
  Op &appendAccess(Handler Run, llvm::ArrayRef<Reg> In, size_t Results,
                   unsigned Space, uint64_t Size, AccessTraits Traits);
  Regs load(Reg Address, unsigned Space, llvm::Type *T, AccessTraits Traits);
  void store(Reg Address, unsigned Space, llvm::Type *T,
             llvm::ArrayRef<Reg> Parts, AccessTraits Traits);
  void noteAlignment(unsigned Space, llvm::MaybeAlign Alignment, uint64_t Size);
  Lowered lowerLoad(const llvm::LoadInst &I);
  Lowered lowerStore(const llvm::StoreInst &I);
  Lowered lowerAtomic(const llvm::Instruction &I);
  Lowered lowerFence(const llvm::FenceInst &I);
  Lowered lowerAlloca(const llvm::AllocaInst &I);
  Lowered lowerBytes(const llvm::MemIntrinsic &I);

  // LowerCalls.cpp.
  Lowered lowerCall(const llvm::CallInst &I);
  Lowered lowerAssembly(const llvm::CallInst &I);
  Lowered lowerIntrinsic(const llvm::IntrinsicInst &I);
  Lowered lowerQuery(const llvm::IntrinsicInst &I);
  Lowered lowerCrossLane(const llvm::IntrinsicInst &I);

  // LowerUnits.cpp.
  Lowered lowerImage(const llvm::IntrinsicInst &I);
  Regs widenElements(const llvm::Value *Operand, llvm::Type *Element,
                     bool IsSigned);
  Lowered lowerMatrix(const llvm::IntrinsicInst &I);
  Lowered lowerByteFloat(const llvm::IntrinsicInst &I);

  Program &Owner;
  llvm::Function &F;
  const llvm::DataLayout &Layout;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;

  FunctionCode Code;
  const llvm::Instruction *Current = nullptr;
  /// Whether an operand of the current instruction could not be translated.
  bool BadOperand = false;
  unsigned RegisterCount = 0;
  Regs Results;
  llvm::DenseMap<const llvm::Value *, Regs> Values;
  std::map<uint64_t, Reg> Constants;
  std::vector<LoopSpan> Spans;

  /// A label is a block, for its start; a loop, for its next iteration; or the
  /// function, for its end.
  llvm::DenseMap<const void *, uint32_t> Labels;
  struct Reference {
    const void *Label;
    size_t At;
    unsigned Side;
  };
  std::vector<Reference> References;
};

} // namespace wavelift::sim

#endif
