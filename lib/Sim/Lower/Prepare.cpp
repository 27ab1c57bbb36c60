#include "Prepare.h"
#include "Checkers/SourcePlaces.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/InitializePasses.h"
#include "llvm/Pass.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavelift::sim {

/// Fuses multiplications into additions where the back end would, so that
/// results round as they do on the hardware.
static void contract(Instruction &Sum) {
  bool Subtracts = Sum.getOpcode() == Instruction::FSub;
  if ((!Subtracts && Sum.getOpcode() != Instruction::FAdd) ||
      !Sum.hasAllowContract() || Sum.getType()->getScalarType()->isBFloatTy())
    return;
  for (unsigned Side : {0, 1}) {
    auto *Product = dyn_cast<Instruction>(Sum.getOperand(Side));
    if (!Product || Product->getOpcode() != Instruction::FMul ||
        !Product->hasAllowContract() || !Product->hasOneUse() ||
        Product->getParent() != Sum.getParent())
      continue;
    IRBuilder<> Builder(&Sum);
    Value *Factor = Product->getOperand(0), *Addend = Sum.getOperand(1 - Side);
    if (Subtracts) {
      Value *&Negated = Side ? Factor : Addend;
      Negated = Builder.CreateFNeg(Negated);
    }
    Sum.replaceAllUsesWith(
        Builder.CreateFMA(Factor, Product->getOperand(1), Addend));
    Sum.eraseFromParent();
    Product->eraseFromParent();
    return;
  }
}

static void copyArgumentsPassedByValue(Function &F) {
  IRBuilder<> Builder(&*F.getEntryBlock().begin());
  for (Argument &Each : F.args()) {
    if (!Each.hasByValAttr())
      continue;
    AllocaInst *Copy = Builder.CreateAlloca(Each.getParamByValType());
    Copy->setAlignment(
        std::max(Copy->getAlign(), Each.getParamAlign().valueOrOne()));
    Each.replaceAllUsesWith(Builder.CreateAddrSpaceCast(Copy, Each.getType()));
    Builder.CreateMemCpy(
        Copy, Copy->getAlign(), &Each, Each.getParamAlign(),
        F.getDataLayout().getTypeAllocSize(Each.getParamByValType()));
  }
}

/// Gives an edge into a trap a trap of its own. The optimiser merges traps,
/// and with that loses the line and the cause of each.
static void separateTrap(BranchInst &Branch, unsigned Side) {
  BasicBlock *Shared = Branch.getSuccessor(Side);
  if (!match(&Shared->front(), m_Intrinsic<Intrinsic::trap>()))
    return;
  Function &F = *Branch.getFunction();
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "", &F));
  Instruction &Trap = Shared->front();
  Builder.SetCurrentDebugLocation(hasLine(Trap) || !hasLine(Branch)
                                      ? Trap.getDebugLoc()
                                      : Branch.getDebugLoc());

  Value *Mask = nullptr, *Ballot = nullptr;
  auto Active = m_ZExtOrSelf(m_Intrinsic<Intrinsic::amdgcn_ballot>(m_One()));
  if (match(Branch.getCondition(),
            m_c_ICmp(m_Value(Mask), m_CombineAnd(Active, m_Value(Ballot))))) {
    Type *Wide = Builder.getInt64Ty();
    Builder.CreateCall(
        F.getParent()->getOrInsertFunction(MaskTrapName, Builder.getVoidTy(),
                                           Wide, Wide),
        {Builder.CreateZExt(Mask, Wide), Builder.CreateZExt(Ballot, Wide)});
  } else {
    Builder.CreateIntrinsic(Intrinsic::trap, {});
  }
  Builder.CreateUnreachable();
  Branch.setSuccessor(Side, Builder.GetInsertBlock());
}

static void runPasses(Function &F, std::initializer_list<Pass *> Passes) {
  // This makes the analyses that the passes need known, once.
  initializeTransformUtils(*PassRegistry::getPassRegistry());
  initializeAnalysis(*PassRegistry::getPassRegistry());
  legacy::FunctionPassManager Manager(F.getParent());
  for (Pass *Each : Passes)
    Manager.add(Each);
  Manager.run(F);
}

void prepare(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    contract(I);
  copyArgumentsPassedByValue(F);
  runPasses(F, {createExpandReductionsPass(), createLowerSwitchPass(),
                createFixIrreduciblePass()});
  for (BasicBlock &Each : F) {
    auto *Branch = dyn_cast<BranchInst>(Each.getTerminator());
    if (Branch && Branch->isConditional()) {
      separateTrap(*Branch, 0);
      separateTrap(*Branch, 1);
    }
  }
  deferDiscardedReads(F);
  runPasses(F, {createLCSSAPass()});
}

} // namespace wavelift::sim
