// Works out in which lanes a load's value matters, by following it to the
// selects and branches that may discard it.

#include "Code.h"
#include "Prepare.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
class UseFinder {
public:
  /// Conditions must be known at Limit, which lies in the load's block.
  UseFinder(const DominatorTree &Dominators, Instruction &Limit)
      : Dominators(Dominators), Limit(Limit) {}

  /// Returns false if V may matter whatever the conditions are.
  bool collect(const Value &V);

  /// The value matters where any of these conditions has its truth value.
  SmallVector<std::pair<Value *, bool>> Guards;

private:
  bool addGuard(Value *Condition, bool Truth);
  bool guardByOperand(const Use &U);
  bool guardByBranch(const Use &U);

  const DominatorTree &Dominators;
  Instruction &Limit;
  unsigned Budget = 64;
};
} // namespace

bool UseFinder::addGuard(Value *Condition, bool Truth) {
  if (!Condition->getType()->isIntegerTy(1) || isa<Constant>(Condition) ||
      !Dominators.dominates(Condition, &Limit))
    return false;
  Guards.emplace_back(Condition, Truth);
  return true;
}

bool UseFinder::guardByOperand(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  unsigned Position = U.getOperandNo();
  if (isa<SelectInst>(User))
    return Position != 0 && addGuard(User->getOperand(0), Position == 1);
  bool IsAnd = User->getOpcode() == Instruction::And;
  return (IsAnd || User->getOpcode() == Instruction::Or) &&
         addGuard(User->getOperand(1 - Position), IsAnd);
}

bool UseFinder::guardByBranch(const Use &U) {
  auto *Branch = dyn_cast<BranchInst>(Limit.getParent()->getTerminator());
  if (!Branch || !Branch->isConditional())
    return false;
  for (unsigned Side : {0, 1})
    if (Dominators.dominates({Branch->getParent(), Branch->getSuccessor(Side)},
                             U))
      return addGuard(Branch->getCondition(), Side == 0);
  return false;
}

bool UseFinder::collect(const Value &V) {
  return all_of(V.uses(), [&](const Use &U) {
    if (guardByOperand(U) || guardByBranch(U))
      return true;
    const auto *User = cast<Instruction>(U.getUser());
    const auto *Call = dyn_cast<CallBase>(User);
    bool PassesOn = !User->mayReadOrWriteMemory() && !User->isTerminator() &&
                    !isa<PHINode>(User) && !(Call && Call->isConvergent());
    if (!PassesOn || Budget == 0)
      return false;
    --Budget;
    return collect(*User);
  });
}

/// The first instruction after which the read would be ordered differently.
static Instruction &findLimit(LoadInst &Load) {
  Instruction *At = &Load;
  while (!At->isTerminator() && !At->isAtomic() && !At->isVolatile() &&
         !(isa<CallBase>(At) && At->mayHaveSideEffects() &&
           !cast<CallBase>(At)->getCalledOperand()->getName().starts_with(
               NoteReadName)))
    At = At->getNextNode();
  return *At;
}

static void defer(LoadInst &Load, const DominatorTree &Dominators) {
  Instruction &Limit = findLimit(Load);
  UseFinder Finder(Dominators, Limit);
  if (!Finder.collect(Load))
    return;
  IRBuilder<> Builder(&Limit);
  Builder.SetCurrentDebugLocation(Load.getDebugLoc());
  Value *Used = Builder.getFalse();
  for (auto [Condition, Truth] : Finder.Guards)
    Used = Builder.CreateOr(Truth ? Condition : Builder.CreateNot(Condition),
                            Used);
  Value *Size =
      Builder.getInt64(Load.getDataLayout().getTypeStoreSize(Load.getType()));
  Builder.CreateCall(
      Load.getModule()->getOrInsertFunction(
          NoteReadName, FunctionType::get(Builder.getVoidTy(), true)),
      {Load.getPointerOperand(), Used, Size});
  Load.setMetadata(DeferredReadName, MDNode::get(Load.getContext(), {}));
}

void deferDiscardedReads(Function &F) {
  DominatorTree Dominators(F);
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Load && Load->isSimple() &&
        Load->getPointerAddressSpace() == SharedSpace &&
        !Load->getType()->isAggregateType())
      defer(*Load, Dominators);
  }
}

} // namespace wavelift::sim
