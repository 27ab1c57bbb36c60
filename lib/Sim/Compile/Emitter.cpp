#include "Emitter.h"
#include "Execute/Operations/Operations.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace wavelift::sim {

static Function &declareRoutine(Module &Host, StringRef Name) {
  Type *Pointer = PointerType::getUnqual(Host.getContext());
  Type *Word = Type::getInt64Ty(Host.getContext());
  Function *F = Function::Create(
      FunctionType::get(StructType::get(Word, Word),
                        {Pointer, Pointer, Word, Pointer, Pointer}, false),
      Function::ExternalLinkage, Name, Host);
  F->setDoesNotThrow();
  F->addFnAttr("prefer-vector-width", "512");
  return *F;
}

Emitter::Emitter(Module &Host, StringRef Name, const FunctionCode &Code,
                 const Stretch &Whole, bool HasWholeGroups)
    : B(Host.getContext()), F(declareRoutine(Host, Name)), TheWave(F.getArg(0)),
      Registers(F.getArg(1)), Active(F.getArg(2)), Windows(F.getArg(3)),
      Position(F.getArg(4)), Code(Code), Whole(Whole) {
  auto LowestOf = [&](Value *Lanes) {
    return B.CreateBinaryIntrinsic(Intrinsic::cttz, Lanes, B.getTrue());
  };
  B.SetInsertPoint(newBlock());
  Prologue = {B.GetInsertBlock(), LowestOf(Active), B.getInt64(1),
              answerOf(Active, B.getInt64(0))};

  B.SetInsertPoint(Header = newBlock());
  Rest = B.CreatePHI(B.getInt64Ty(), 2);
  Taken = B.CreatePHI(B.getInt64Ty(), 2);
  Value *First = B.CreateAnd(LowestOf(Rest), ~uint64_t(GroupLanes - 1));
  Type *Group = B.getIntNTy(GroupLanes);
  Value *Bits = HasWholeGroups
                    ? Constant::getAllOnesValue(Group)
                    : B.CreateTrunc(B.CreateLShr(Rest, First), Group);
  Loop = {Header, First, B.CreateZExt(Bits, B.getInt64Ty()),
          answerOf(Rest, Taken)};

  B.SetInsertPoint(Exit = newBlock());
  B.CreateRet(Answer = B.CreatePHI(F.getReturnType(), 4));
  B.SetInsertPoint(Prologue.End);
}

Value *Emitter::answerOf(Value *Undone, Value *Chosen) {
  return B.CreateInsertValue(
      B.CreateInsertValue(PoisonValue::get(F.getReturnType()), Undone, 0),
      Chosen, 1);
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

Value *Emitter::fieldOf(Value *Record, size_t Offset, Type *T) {
  return B.CreateLoad(T, B.CreatePtrAdd(Record, B.getInt64(Offset)));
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
  if (O.LastUse >= Whole.End + Whole.Branches)
    Results[Row] = {V, O.Run == ops::move};
}

void Emitter::doubt(Value *Lanes) {
  Value *&All = current().Doubts;
  All = All ? B.CreateOr(All, spread(Lanes)) : spread(Lanes);
}

/// A host with no mask registers would widen a vector of bits step by step.
Value *Emitter::mask(unsigned Bits) {
  Type *Element = B.getIntNTy(std::max(Bits, GroupLanes));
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
  Answer->addIncoming(current().Answer, B.GetInsertBlock());
  B.CreateCondBr(Condition, Exit, Next,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  B.SetInsertPoint(Next);
}

Function &Emitter::finish() {
  enter(false);
  Value *Chosen = Taken;
  if (Whole.Branches) {
    Value *Bits = activeWhere(operand(Code.Ops[Whole.End], 0, 1));
    Chosen = B.CreateOr(Taken, B.CreateShl(Bits, FirstLane));
  }
  enter(true);
  settleDoubts();
  Taken->addIncoming(B.getInt64(0), B.GetInsertBlock());
  Rest->addIncoming(Active, B.GetInsertBlock());
  B.CreateBr(Header);

  // A row may hold an operand until the group is sure to be done.
  enter(false);
  for (auto &[Row, Made] : Results)
    Made.Bits = bitsOf(Made.Bits);
  settleDoubts();
  for (const auto &[Row, Made] : Results) {
    Value *Words = B.CreateZExt(spread(Made.Bits), shaped(B.getInt64Ty()));
    Value *To = B.CreateGEP(B.getInt64Ty(), rowAt(Row), FirstLane);
    // A masked store would hold up the next load of the row.
    if (Made.IsMove)
      Words = B.CreateSelect(mask(64), Words, loadRow(rowAt(Row)));
    B.CreateAlignedStore(Words, To, Align(8));
  }
  Value *Later = B.CreateXor(Rest, B.CreateShl(GroupBits, FirstLane));
  Rest->addIncoming(Later, B.GetInsertBlock());
  Taken->addIncoming(Chosen, B.GetInsertBlock());
  Answer->addIncoming(answerOf(B.getInt64(0), Chosen), B.GetInsertBlock());
  B.CreateCondBr(B.CreateIsNull(Later), Exit, Header);
  return F;
}

} // namespace wavelift::sim
