#include "Emitter.h"
#include "Execute/Operations/Operations.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace wavelift::sim {

static Function &declareRoutine(Module &Host, StringRef Name) {
  Type *Pointer = PointerType::getUnqual(Host.getContext());
  Type *Word = Type::getInt64Ty(Host.getContext());
  Function *F = Function::Create(
      FunctionType::get(Word, {Pointer, Pointer, Word, Pointer, Pointer},
                        false),
      Function::ExternalLinkage, Name, Host);
  F->setDoesNotThrow();
  F->addFnAttr("prefer-vector-width", "512");
  return *F;
}

Emitter::Emitter(Module &Host, StringRef Name, const FunctionCode &Code,
                 uint32_t End)
    : B(Host.getContext()), F(declareRoutine(Host, Name)), TheWave(F.getArg(0)),
      Registers(F.getArg(1)), Active(F.getArg(2)), Windows(F.getArg(3)),
      Position(F.getArg(4)), Code(Code), End(End) {
  auto LowestOf = [&](Value *Lanes) {
    return B.CreateBinaryIntrinsic(Intrinsic::cttz, Lanes, B.getTrue());
  };
  B.SetInsertPoint(newBlock());
  Prologue = {B.GetInsertBlock(), LowestOf(Active), B.getInt64(1), Active};

  B.SetInsertPoint(Header = newBlock());
  Rest = B.CreatePHI(B.getInt64Ty(), 2);
  Value *First = B.CreateAnd(LowestOf(Rest), ~uint64_t(GroupLanes - 1));
  Value *Bits =
      B.CreateTrunc(B.CreateLShr(Rest, First), B.getIntNTy(GroupLanes));
  Mask = B.CreateBitCast(Bits, FixedVectorType::get(B.getInt1Ty(), GroupLanes));
  Loop = {Header, First, B.CreateZExt(Bits, B.getInt64Ty()), Rest};

  B.SetInsertPoint(Exit = newBlock());
  B.CreateRet(Undone = B.CreatePHI(B.getInt64Ty(), 4));
  B.SetInsertPoint(Prologue.End);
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
  if (O.LastUse >= End)
    Results[Row] = {V, O.Run == ops::move};
}

void Emitter::doubt(Value *Lanes) {
  Value *&All = current().Doubts;
  All = All ? B.CreateOr(All, spread(Lanes)) : spread(Lanes);
}

Value *Emitter::anyActive(Value *Lanes) {
  return IsUniform ? Lanes : B.CreateOrReduce(B.CreateAnd(Lanes, Mask));
}

void Emitter::settleDoubts() {
  if (Value *Lanes = std::exchange(current().Doubts, nullptr))
    leaveIf(anyActive(Lanes));
}

void Emitter::leaveIf(Value *Condition) {
  BasicBlock *Next = newBlock();
  Undone->addIncoming(current().Undone, B.GetInsertBlock());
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
  for (auto &[Row, Made] : Results)
    Made.Bits = bitsOf(Made.Bits);
  settleDoubts();
  for (const auto &[Row, Made] : Results) {
    Value *Words = B.CreateZExt(spread(Made.Bits), shaped(B.getInt64Ty()));
    Value *To = B.CreateGEP(B.getInt64Ty(), rowAt(Row), FirstLane);
    if (Made.IsMove)
      B.CreateMaskedStore(Words, To, Align(8), Mask);
    else
      B.CreateAlignedStore(Words, To, Align(8));
  }
  Value *Later = B.CreateXor(Rest, B.CreateShl(GroupBits, FirstLane));
  Rest->addIncoming(Later, B.GetInsertBlock());
  Undone->addIncoming(B.getInt64(0), B.GetInsertBlock());
  B.CreateCondBr(B.CreateIsNull(Later), Exit, Header);
  return F;
}

} // namespace wavelift::sim
