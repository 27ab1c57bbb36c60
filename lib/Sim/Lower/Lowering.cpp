// Lays out a function's blocks and translates its control flow.
//
// A post-dominator stack would rejoin lanes too late after `a || b`, nested
// returns and traps, and so split ballots that the hardware keeps whole. Here
// blocks come in topological order with each loop in one piece, and back edges
// lead to the loop's end, where the lanes of one iteration gather.

#include "Lowering.h"
#include "Execute/Block.h"
#include "Execute/Operations/Operations.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace wavelift::sim {

Lowering::Lowering(Program &Owner, Function &F)
    : Owner(Owner), F(F), Layout(F.getDataLayout()), Dominators(F),
      Loops(Dominators) {}

Regs Lowering::fresh(size_t Count) {
  Regs Rows;
  while (Rows.size() < Count)
    Rows.push_back(RegisterCount++);
  return Rows;
}

Reg Lowering::constant(uint64_t Value) {
  auto [Entry, IsNew] =
      Constants.try_emplace(Value, Code.Constants.size() | ConstantFlag);
  if (IsNew)
    Code.Constants.resize(Code.Constants.size() + Owner.Gpu.WaveSize, Value);
  return Entry->second;
}

Regs Lowering::valueOf(const Value *V) {
  const auto *Fixed = dyn_cast<Constant>(V);
  if (!Fixed) {
    // Only a phi is used before it is defined.
    auto [Entry, IsNew] = Values.try_emplace(V);
    if (IsNew)
      Entry->second = fresh(widthsOf(V->getType()).size());
    return Entry->second;
  }
  SmallVector<uint64_t> Words;
  if (!Owner.evaluate(*Fixed, Words, &Code.SharedSlots)) {
    BadOperand = true;
    Words.resize(widthsOf(V->getType()).size());
  }
  return map_to_vector<4>(Words, [&](uint64_t Word) { return constant(Word); });
}

Regs Lowering::allOperands() {
  const auto *Call = dyn_cast<CallBase>(Current);
  Regs Rows;
  for (const Use &Each : Call ? Call->args() : Current->operands())
    Rows.append(valueOf(Each));
  return Rows;
}

Op &Lowering::append(Handler Run, ArrayRef<Reg> In, size_t Results) {
  Op &New = Code.Ops.emplace_back();
  New.Run = Run;
  New.In.assign(In.begin(), In.end());
  New.Out.append(fresh(Results));
  New.Origin = Current;
  return New;
}

Reg Lowering::emit(Handler Run, ArrayRef<Reg> In, unsigned ResultBits,
                   unsigned OperandBits) {
  Op &New = append(Run, In, 1);
  New.ResultMask = maskTrailingOnes<uint64_t>(ResultBits);
  New.OperandBits = OperandBits;
  return New.Out[0];
}

Regs Lowering::emitWhole(Handler Run, ArrayRef<Reg> In, uint64_t Immediate) {
  SmallVector<unsigned, 4> Widths = widthsOf(Current->getType());
  Op &New = append(Run, In, Widths.size());
  New.Immediate = Immediate;
  if (!Widths.empty())
    New.ResultMask = maskTrailingOnes<uint64_t>(Widths[0]);
  return Regs(ArrayRef(New.Out));
}

const void *Lowering::labelOf(const BasicBlock &From, const BasicBlock &To) {
  const Loop *Around = Loops.getLoopFor(&To);
  if (Loops.isLoopHeader(&To) && Around->contains(&From))
    return Around;
  return &To;
}

void Lowering::aimAt(const void *Label, size_t At, unsigned Side) {
  References.push_back({Label, At, Side});
}

void Lowering::move(ArrayRef<Reg> From, ArrayRef<Reg> To,
                    ArrayRef<unsigned> Widths) {
  for (auto [Source, Destination, Bits] : zip(From, To, Widths)) {
    Op &New = append(ops::move, Source);
    New.Out.push_back(Destination);
    New.ResultMask = maskTrailingOnes<uint64_t>(Bits);
  }
}

void Lowering::setPhis(const BasicBlock &From, const BasicBlock &To) {
  Regs Sources, Destinations;
  SmallVector<unsigned> Widths;
  for (const PHINode &Phi : To.phis()) {
    Regs Incoming = valueOf(Phi.getIncomingValueForBlock(&From));
    for (auto [Source, Destination, Bits] :
         zip(Incoming, valueOf(&Phi), widthsOf(Phi.getType()))) {
      if (Source == Destination)
        continue;
      // All phis take their values at once.
      bool Overwritten = is_contained(Destinations, Source);
      Sources.push_back(Overwritten ? emit(ops::move, Source, Bits) : Source);
      Widths.push_back(Bits);
      Destinations.push_back(Destination);
    }
  }
  if (BadOperand)
    append(ops::unsupported);
  move(Sources, Destinations, Widths);
}

void Lowering::lowerEdge(const BasicBlock &From, const BasicBlock &To) {
  setPhis(From, To);
  append(ops::jump);
  aimAt(labelOf(From, To), Code.Ops.size() - 1, 0);
}

/// The header that a branch goes back to, if the lanes that leave the loop
/// there instead have no more use for its phis. Those can then be set before
/// it.
const BasicBlock *Lowering::headerToSetEarly(const BranchInst &Branch) {
  const BasicBlock *From = Branch.getParent();
  const Loop *Around = Loops.getLoopFor(From);
  if (!Around || Around->getLoopLatch() != From || !Around->isLoopExiting(From))
    return nullptr;
  const BasicBlock *Header = Around->getHeader();
  Regs Needed = valueOf(Branch.getCondition());
  for (const PHINode &Phi :
       Branch.getSuccessor(Branch.getSuccessor(0) == Header)->phis())
    Needed.append(valueOf(Phi.getIncomingValueForBlock(From)));
  for (const PHINode &Phi : Header->phis())
    if (any_of(valueOf(&Phi),
               [&](Reg Row) { return is_contained(Needed, Row); }))
      return nullptr;
  return Header;
}

Lowering::Lowered Lowering::lowerTerminator(const Instruction &I) {
  if (isa<UnreachableInst>(I))
    return emitWhole(ops::unreachable, {});
  if (isa<ReturnInst>(I)) {
    move(allOperands(), Results, widthsOf(F.getReturnType()));
    append(ops::jump);
    aimAt(&F, Code.Ops.size() - 1, 0);
    return Regs();
  }
  const auto *Branch = dyn_cast<BranchInst>(&I);
  if (!Branch)
    return std::nullopt;
  const BasicBlock &From = *I.getParent();
  if (!Branch->isConditional()) {
    lowerEdge(From, *Branch->getSuccessor(0));
    return Regs();
  }
  const BasicBlock *Header = headerToSetEarly(*Branch);
  if (Header)
    setPhis(From, *Header);
  append(ops::branch, valueOf(Branch->getCondition()));
  size_t At = Code.Ops.size() - 1;
  for (unsigned Side : {0, 1}) {
    const BasicBlock &To = *Branch->getSuccessor(Side);
    if (To.phis().empty() || &To == Header) {
      aimAt(labelOf(From, To), At, Side);
    } else {
      Code.Ops[At].Targets[Side] = Code.Ops.size();
      lowerEdge(From, To);
    }
  }
  return Regs();
}

Lowering::Lowered Lowering::lower(const Instruction &I) {
  if (I.isTerminator())
    return lowerTerminator(I);
  if (I.isCast())
    return lowerCast(cast<CastInst>(I));
  switch (I.getOpcode()) {
  case Instruction::PHI:
    return valueOf(&I);
  case Instruction::Freeze:
    return allOperands();
  case Instruction::Select:
    return lowerSelect(cast<SelectInst>(I));
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return lowerElementAccess(I);
  case Instruction::ShuffleVector:
    return lowerShuffle(cast<ShuffleVectorInst>(I));
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return lowerMemberAccess(I);
  case Instruction::GetElementPtr:
    return lowerAddress(cast<GetElementPtrInst>(I));
  case Instruction::Load:
    return lowerLoad(cast<LoadInst>(I));
  case Instruction::Store:
    return lowerStore(cast<StoreInst>(I));
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return lowerAtomic(I);
  case Instruction::Fence:
    return lowerFence(cast<FenceInst>(I));
  case Instruction::Alloca:
    return lowerAlloca(cast<AllocaInst>(I));
  case Instruction::Call:
    return lowerCall(cast<CallInst>(I));
  default:
    return lowerArithmetic(I);
  }
}

void Lowering::lowerBlock(const BasicBlock &Block) {
  Labels[&Block] = Code.Ops.size();
  for (const Instruction &I : Block) {
    Current = &I;
    BadOperand = false;
    size_t First = Code.Ops.size();
    Lowered Result = lower(I);
    // Only a thread that gets here is stopped.
    if (!Result || (BadOperand && Code.Ops.size() == First))
      Result = emitWhole(ops::unsupported, {});
    else if (BadOperand && !I.isTerminator())
      std::tie(Code.Ops[First].Run, Code.Ops[First].Computes) =
          std::pair(&ops::unsupported, Formula::None);
    Values[&I] = std::move(*Result);
  }
}

void Lowering::lowerRegion(const Loop *Region, const Members &Contents) {
  uint32_t First = Code.Ops.size();
  for (const BasicBlock *Block : Contents.at(Region)) {
    if (const Loop *Inner = Loops.getLoopFor(Block); Inner != Region)
      lowerRegion(Inner, Contents);
    else
      lowerBlock(*Block);
  }
  if (!Region)
    return;
  Labels[Region] = Code.Ops.size();
  Spans.push_back({First, uint32_t(Code.Ops.size())});
  append(ops::repeat).Targets[0] = First;
}

void Lowering::lowerParameters() {
  if (F.getCallingConv() != CallingConv::AMDGPU_KERNEL) {
    for (const Argument &Each : F.args())
      Code.Parameters.append(valueOf(&Each));
    return;
  }
  for (auto [Each, Place] : zip(F.args(), layOutParameters(F))) {
    Reg Address = constant(ArgumentsAddress + Place.Offset);
    if (Each.hasByRefAttr())
      Values[&Each] = {Address};
    else if (!Each.use_empty())
      Values[&Each] =
          load(Address, ConstantSpace, Each.getType(), {.Reads = true});
  }
}

/// The phis of the loops that all lanes enter at once, and go round at once.
Regs Lowering::steadyRegisters() {
  Regs Steady;
  for (const Loop *Each : Loops.getLoopsInPreorder()) {
    const BasicBlock *Before = Each->getLoopPredecessor();
    const BasicBlock *Latch = Each->getLoopLatch();
    if (Before && Latch && Loops.getLoopFor(Latch) == Each &&
        Loops.getLoopFor(Before) == Each->getParentLoop())
      for (const PHINode &Phi : Each->getHeader()->phis())
        Steady.append(valueOf(&Phi));
  }
  return Steady;
}

FunctionCode Lowering::run() {
  // A loop's header stands for the whole loop in the region around it.
  Members Contents;
  for (const BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    const Loop *Around = Loops.getLoopFor(Block);
    if (Loops.isLoopHeader(Block))
      Contents[Around->getParentLoop()].push_back(Block);
    Contents[Around].push_back(Block);
  }
  Results = fresh(widthsOf(F.getReturnType()).size());
  lowerParameters();
  lowerRegion(nullptr, Contents);
  Labels[&F] = Code.Ops.size();
  append(ops::leave, Results);
  for (auto [Label, At, Side] : References)
    Code.Ops[At].Targets[Side] = Labels.at(Label);
  markUniformOperands(Code, RegisterCount, steadyRegisters());
  allocateRegisters(Code, RegisterCount, Spans, Owner.Gpu.WaveSize);
  return std::move(Code);
}

} // namespace wavelift::sim
