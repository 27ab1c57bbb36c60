#include "Emitter.h"
#include "Execute/Operations/Operations.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace wavelift::sim {

static Function &declareRoutine(Module &Host, StringRef Name) {
  Type *Pointer = PointerType::getUnqual(Host.getContext());
  Type *Word = Type::getInt64Ty(Host.getContext());
  Function *F = Function::Create(
      FunctionType::get(
          Word, {Pointer, Pointer, Word, Pointer, Pointer, Pointer}, false),
      Function::ExternalLinkage, Name, Host);
  F->setDoesNotThrow();
  F->addFnAttr("prefer-vector-width", "512");
  return *F;
}

Emitter::Emitter(Module &Host, StringRef Name, const FunctionCode &Code,
                 const Stretch &Whole, unsigned Premises)
    : B(Host.getContext()), F(declareRoutine(Host, Name)), TheWave(F.getArg(0)),
      Registers(F.getArg(1)), Active(F.getArg(2)), Windows(F.getArg(3)),
      Position(F.getArg(4)), Outcome(F.getArg(5)), Code(Code), Whole(Whole),
      Premises(Premises) {
  auto LowestOf = [&](Value *Lanes) {
    return B.CreateBinaryIntrinsic(Intrinsic::cttz, Lanes, B.getTrue());
  };
  B.SetInsertPoint(newBlock());
  Prologue = {B.GetInsertBlock(), LowestOf(Active), B.getInt64(1), Active};
  while (Leaving.size() < Whole.Exits.size())
    B.CreateStore(B.getInt64(0),
                  Leaving.emplace_back(B.CreateAlloca(B.getInt64Ty())));

  B.SetInsertPoint(Header = newBlock());
  Rest = B.CreatePHI(B.getInt64Ty(), 2);
  Value *First = B.CreateAnd(LowestOf(Rest), ~uint64_t(GroupLanes - 1));
  Type *Group = B.getIntNTy(GroupLanes);
  Entered = B.CreateZExt(Premises & Stretch::WholeGroups
                             ? Constant::getAllOnesValue(Group)
                             : B.CreateTrunc(B.CreateLShr(Rest, First), Group),
                         B.getInt64Ty());
  Loop = {Header, First, Entered, Rest};

  B.SetInsertPoint(Exit = newBlock());
  Answer = B.CreatePHI(B.getInt64Ty(), 4);
  for (auto [Index, Lanes] : enumerate(Leaving))
    B.CreateStore(B.CreateLoad(B.getInt64Ty(), Lanes),
                  pointerInto(Outcome, offsetof(Stretch::Outcome, Leaving) +
                                           Index * sizeof(LaneMask)));
  B.CreateRet(Answer);
  B.SetInsertPoint(Prologue.End);
}

void Emitter::send(Value *Bits, uint32_t To) {
  Value *&All = Ahead[To];
  All = All ? B.CreateOr(All, Bits) : Bits;
}

void Emitter::depart(const Op &O) {
  enter(false);
  Value *Taken =
      O.Run == ops::branch ? activeWhere(operand(O, 0, 1)) : GroupBits;
  settleDoubts();
  send(Taken, O.Targets[0]);
  if (O.Run == ops::branch)
    send(B.CreateXor(GroupBits, Taken), O.Targets[1]);
  GroupBits = Loop.GroupBits = B.getInt64(0);
}

void Emitter::arriveAt(uint32_t At) {
  if (auto Arrived = Ahead.extract(At))
    Loop.GroupBits = Ahead.empty() ? Entered : Arrived.mapped();
}

void Emitter::move(const Op &O) {
  const unsigned Bits = popcount(O.ResultMask);
  enter(O.IsFirstWrite && isUniform(O, 0));
  Value *New = operand(O, 0, Bits);
  if (!O.IsFirstWrite) {
    Value *Old = Values.lookup(O.Out[0]);
    if (!Old)
      Old = loadRow(rowAt(O.Out[0]));
    New = B.CreateSelect(mask(Bits), New,
                         B.CreateZExtOrTrunc(spread(Old), New->getType()));
  }
  setResult(O, 0, New);
}

BasicBlock *Emitter::newBlock() {
  return BasicBlock::Create(B.getContext(), "", &F);
}

void Emitter::enter(bool Uniform) {
  current().End = B.GetInsertBlock();
  IsUniform = Uniform;
  B.SetInsertPoint(current().End);
  FirstLane = current().FirstLane;
  GroupBits = current().GroupBits;
}

bool Emitter::isUniform(const Op &O, unsigned Operand) const {
  if (Value *Known = Values.lookup(O.In[Operand]))
    return !Known->getType()->isVectorTy();
  return O.In[Operand] & ConstantFlag ||
         (Operand < 32 && O.UniformOperands >> Operand & 1);
}

Type *Emitter::shaped(Type *Element) const {
  return IsUniform ? Element : FixedVectorType::get(Element, GroupLanes);
}

Value *Emitter::spread(Value *V) {
  return IsUniform || V->getType()->isVectorTy()
             ? V
             : B.CreateVectorSplat(GroupLanes, V);
}

Value *Emitter::pointerInto(Value *Record, size_t Offset) {
  return B.CreatePtrAdd(Record, B.getInt64(Offset));
}

Value *Emitter::fieldOf(Value *Record, size_t Offset, Type *T) {
  return B.CreateLoad(T, pointerInto(Record, Offset));
}

Value *Emitter::rowAt(Reg Row) {
  return B.CreateConstGEP1_64(B.getInt64Ty(), Registers, Row);
}

Value *Emitter::loadRow(Value *Row) {
  return B.CreateAlignedLoad(shaped(B.getInt64Ty()),
                             B.CreateGEP(B.getInt64Ty(), Row, FirstLane),
                             Align(8));
}

Value *Emitter::laneNumbers() {
  return B.CreateAdd(spread(FirstLane),
                     B.CreateStepVector(shaped(B.getInt64Ty())));
}

Value *Emitter::threadIndex(unsigned Axis) {
  Value *Row =
      fieldOf(Position, offsetof(Coordinates, Threads) + 8 * size_t(Axis),
              B.getPtrTy());
  if (!(Premises & Stretch::GroupsInRows))
    return loadRow(Row);
  Value *First = spread(B.CreateTrunc(
      B.CreateLoad(B.getInt64Ty(), B.CreateGEP(B.getInt64Ty(), Row, FirstLane)),
      B.getInt32Ty()));
  return Axis ? First
              : B.CreateAdd(First, B.CreateStepVector(First->getType()));
}

/// Which NaN arithmetic gives depends on how it is compiled.
Value *Emitter::bitsOf(Value *V) {
  Type *T = V->getType();
  if (!T->isFPOrFPVectorTy())
    return V;
  doubt(B.CreateFCmpUNO(V, V));
  return B.CreateBitCast(
      V, T->getWithNewType(B.getIntNTy(T->getScalarSizeInBits())));
}

Value *Emitter::wholeOperand(const Op &O, unsigned Index) {
  const Reg Row = O.In[Index];
  if (Row & ConstantFlag)
    return B.getInt64(Code.Constants[Row % ConstantFlag]);
  if (!Values.contains(Row)) {
    const bool Was = IsUniform;
    enter(isUniform(O, Index));
    Values[Row] = loadRow(rowAt(Row));
    enter(Was);
  }
  return Values[Row];
}

Value *Emitter::operand(const Op &O, unsigned Index, Type *Element) {
  Value *V = wholeOperand(O, Index);
  Type *T = V->getType();
  if (T->getScalarType() != Element) {
    Type *Bits = B.getIntNTy(Element->getScalarSizeInBits());
    V = B.CreateBitCast(B.CreateZExtOrTrunc(bitsOf(V), T->getWithNewType(Bits)),
                        T->getWithNewType(Element));
  }
  return spread(V);
}

void Emitter::setResult(const Op &O, unsigned Index, Value *V) {
  const Reg Row = O.Out[Index];
  Values[Row] = V;
  Results.erase(Row);
  if (O.LastUse >= Whole.End)
    Results[Row] = bitsOf(V);
}

void Emitter::doubt(Value *Lanes) {
  Value *&All = current().Doubts;
  All = All ? B.CreateOr(All, spread(Lanes)) : spread(Lanes);
}

/// A host with no mask registers would widen a vector of bits step by step.
Value *Emitter::mask(unsigned Bits) {
  Type *Element = B.getIntNTy(std::max(bit_ceil(Bits), GroupLanes));
  SmallVector<Constant *, GroupLanes> Own;
  for (unsigned Lane = 0; Lane < GroupLanes; ++Lane)
    Own.push_back(ConstantInt::get(Element, 1 << Lane));
  Value *All = spread(B.CreateTrunc(GroupBits, Element));
  return B.CreateIsNotNull(B.CreateAnd(All, ConstantVector::get(Own)));
}

Value *Emitter::activeWhere(Value *Condition) {
  Value *Bits = B.CreateBitCast(Condition, B.getIntNTy(GroupLanes));
  return B.CreateAnd(B.CreateZExt(Bits, B.getInt64Ty()), GroupBits);
}

Value *Emitter::anyActive(Value *Lanes) {
  return IsUniform ? Lanes : B.CreateIsNotNull(activeWhere(Lanes));
}

void Emitter::settleDoubts() {
  if (Value *Lanes = std::exchange(current().Doubts, nullptr))
    leaveIf(anyActive(Lanes));
}

void Emitter::leaveIf(Value *Condition) {
  BasicBlock *Next = newBlock();
  Answer->addIncoming(current().Undone, B.GetInsertBlock());
  B.CreateCondBr(Condition, Exit, Next,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  B.SetInsertPoint(Next);
}

Function &Emitter::finish() {
  enter(true);
  settleDoubts();
  Rest->addIncoming(Active, B.GetInsertBlock());
  B.CreateBr(Header);

  // A row may hold an operand until the group is sure to be done.
  enter(false);
  settleDoubts();
  for (const auto &[Row, Bits] : Results)
    B.CreateAlignedStore(B.CreateZExt(spread(Bits), shaped(B.getInt64Ty())),
                         B.CreateGEP(B.getInt64Ty(), rowAt(Row), FirstLane),
                         Align(8));
  send(GroupBits, Whole.End);
  for (auto [To, Lanes] : zip(Whole.Exits, Leaving))
    B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt64Ty(), Lanes),
                             B.CreateShl(Ahead.at(To), FirstLane)),
                  Lanes);
  Value *Later = B.CreateXor(Rest, B.CreateShl(Entered, FirstLane));
  Rest->addIncoming(Later, B.GetInsertBlock());
  Answer->addIncoming(B.getInt64(0), B.GetInsertBlock());
  B.CreateCondBr(B.CreateIsNull(Later), Exit, Header);
  return F;
}

} // namespace wavelift::sim
