// A group whose lanes use neighbouring addresses within the access's window, or
// all the same one, takes one check and one vector access. Any other goes
// through a buffer, which Window.cpp fills or empties.

#include "Routine.h"
#include "Emitter.h"
#include "Execute/Operations/Operations.h"
#include "Execute/Window.h"
#include "Formulas.h"
#include "Spacing.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
class AccessEmitter {
public:
  AccessEmitter(Emitter &E, const Op &O, unsigned Index);
  void load();
  void store();

private:
  Value *field(size_t Offset, Type *T) { return E.fieldOf(Site, Offset, T); }
  Value *junkBytes(Type *T) const {
    return ConstantInt::get(
        T, APInt::getSplat(T->getScalarSizeInBits(), APInt(8, JunkByte)));
  }
  Value *mayBeFresh() {
    return B.CreateIsNotNull(field(offsetof(Window, Fresh), B.getPtrTy()));
  }
  Value *pointerTo(const void *Host) {
    return B.CreateIntToPtr(B.getInt64(reinterpret_cast<uintptr_t>(Host)),
                            B.getPtrTy());
  }
  Value *interleave(ArrayRef<Value *> Rows) {
    return Parts == 1
               ? Rows[0]
               : B.CreateShuffleVector(concatenateVectors(B, Rows),
                                       createInterleaveMask(GroupLanes, Parts));
  }
  Value *partOf(Value *All, unsigned Index) {
    return E.IsUniform ? B.CreateExtractElement(All, Index)
                       : B.CreateShuffleVector(
                             All, createStrideMask(Index, Parts, GroupLanes));
  }
  Value *newBuffer();
  BasicBlock *enterIfSpaced(uint64_t Stride, size_t Room);
  template <class Fn>
  Value *call(Fn *Helper, Type *Result, ArrayRef<Value *> In) {
    auto Types = map_to_vector(In, [](Value *V) { return V->getType(); });
    return B.CreateCall(FunctionType::get(Result, Types, false),
                        pointerTo(reinterpret_cast<const void *>(Helper)), In);
  }
  void rarely(Value *Condition, function_ref<void()> Emit);
  void noteUse(uint64_t Stride, Value *Stored = nullptr);
  void goThrough(Value *Buffer);

  Emitter &E;
  IRBuilder<> &B;
  const Op &O;
  const unsigned Parts;
  /// All parts of all lanes, as they lie in memory.
  FixedVectorType *Packed;
  Value *Site, *Addresses;
  const Spacing Spaced;
  Value *First, *Offset, *Bytes;
};
} // namespace

AccessEmitter::AccessEmitter(Emitter &E, const Op &O, unsigned Index)
    : E(E), B(E.B), O(O), Parts(O.Immediate / O.PartBytes),
      Packed(FixedVectorType::get(B.getIntNTy(8 * O.PartBytes),
                                  Parts * (E.IsUniform ? 1 : GroupLanes))),
      Site(B.CreatePtrAdd(E.Windows, B.getInt64(Index * sizeof(Window)))),
      Addresses(
          B.CreateAdd(E.operand(O, 0, 64), E.spread(B.getInt64(O.Aperture)))),
      Spaced(E, Addresses), First(Spaced.first()) {
  Offset = B.CreateSub(First, field(offsetof(Window, Address), B.getInt64Ty()));
  Bytes = B.CreatePtrAdd(field(offsetof(Window, Bytes), B.getPtrTy()), Offset);
}

Value *AccessEmitter::newBuffer() {
  IRBuilder<> Entry(&E.F.front(), E.F.front().begin());
  return Entry.CreateAlloca(ArrayType::get(B.getInt8Ty(), 16 * GroupLanes));
}

/// Goes on where the lanes' addresses are so far apart and within the window.
/// Returns the block for where they are not.
BasicBlock *AccessEmitter::enterIfSpaced(uint64_t Stride, size_t Room) {
  Value *Fits = B.CreateICmpULT(Offset, field(Room, B.getInt64Ty()));
  if (!E.IsUniform)
    Fits = B.CreateAnd(Fits, Spaced.is(Stride));
  BasicBlock *Then = E.newBlock(), *Else = E.newBlock();
  B.CreateCondBr(Fits, Then, Else,
                 MDBuilder(B.getContext()).createLikelyBranchWeights());
  B.SetInsertPoint(Then);
  // The next block's part of a row follows, which the host cannot foresee.
  if (Stride)
    B.CreateIntrinsic(
        Intrinsic::prefetch, B.getPtrTy(),
        {B.CreatePtrAdd(Bytes, B.getInt64(2 * GroupLanes * Stride)),
         B.getInt32(0), B.getInt32(2), B.getInt32(1)});
  return Else;
}

void AccessEmitter::rarely(Value *Condition, function_ref<void()> Emit) {
  BasicBlock *Then = E.newBlock(), *After = E.newBlock();
  B.CreateCondBr(Condition, Then, After,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  B.SetInsertPoint(Then);
  Emit();
  B.CreateBr(After);
  B.SetInsertPoint(After);
}

/// Comes before the access.
void AccessEmitter::noteUse(uint64_t Stride, Value *Stored) {
  rarely(B.CreateIsNotNull(field(offsetof(Window, Used), B.getPtrTy())), [&] {
    Value *Changed = B.getIntN(GroupLanes, 0);
    if (Stored) {
      Value *Differs =
          B.CreateICmpNE(Stored, B.CreateAlignedLoad(Packed, Bytes, Align(1)));
      for (unsigned Index = 0; Index < Parts; ++Index)
        Changed = B.CreateOr(Changed, B.CreateBitCast(partOf(Differs, Index),
                                                      Changed->getType()));
    }
    call(noteGroupUsed, B.getVoidTy(),
         {pointerTo(&O), Site, First, B.getInt64(Stride), E.GroupBits,
          B.CreateZExt(Changed, B.getInt64Ty())});
  });
}

void AccessEmitter::goThrough(Value *Buffer) {
  Value *List = newBuffer();
  B.CreateAlignedStore(Addresses, List, Align(1));
  E.leaveIf(B.CreateIsNull(call(groupAccessFor(O), B.getInt8Ty(),
                                {E.TheWave, pointerTo(&O), Site, List,
                                 E.FirstLane, E.GroupBits, Buffer})));
}

void AccessEmitter::load() {
  E.settleDoubts();
  BasicBlock *Joined = E.newBlock();
  PHINode *All = PHINode::Create(Packed, 3, "", Joined);
  auto Join = [&](Value *Loaded) {
    All->addIncoming(Loaded, B.GetInsertBlock());
    B.CreateBr(Joined);
  };
  if (!E.IsUniform) {
    BasicBlock *Else = enterIfSpaced(O.Immediate, offsetof(Window, GroupRoom));
    noteUse(O.Immediate);
    Join(B.CreateAlignedLoad(Packed, Bytes, Align(1)));
    B.SetInsertPoint(Else);
  }
  // The optimiser merges the loads of `a[i]` and `a[i + 1]`.
  if (!E.IsUniform && Parts > 1) {
    BasicBlock *Else = enterIfSpaced(O.PartBytes, offsetof(Window, GroupRoom));
    noteUse(O.PartBytes);
    SmallVector<Value *> Rows;
    for (uint64_t At = 0; At < O.Immediate; At += O.PartBytes)
      Rows.push_back(B.CreateAlignedLoad(E.shaped(Packed->getElementType()),
                                         B.CreatePtrAdd(Bytes, B.getInt64(At)),
                                         Align(1)));
    Join(interleave(Rows));
    B.SetInsertPoint(Else);
  }
  BasicBlock *Else = enterIfSpaced(0, offsetof(Window, LaneRoom));
  noteUse(0);
  Value *One = B.CreateAlignedLoad(
      FixedVectorType::get(Packed->getElementType(), Parts), Bytes, Align(1));
  SmallVector<int> Repeated;
  for (unsigned At = 0; At < Packed->getNumElements(); ++At)
    Repeated.push_back(int(At % Parts));
  Join(B.CreateShuffleVector(One, Repeated));
  B.SetInsertPoint(Else);
  Value *Buffer = newBuffer();
  goThrough(Buffer);
  Join(B.CreateFreeze(B.CreateAlignedLoad(Packed, Buffer, Align(1))));

  B.SetInsertPoint(Joined);
  rarely(mayBeFresh(), [&] {
    for (unsigned Index = 0; Index < Parts; ++Index) {
      Value *Part = partOf(All, Index);
      E.doubt(B.CreateICmpEQ(Part, junkBytes(Part->getType())));
    }
    E.settleDoubts();
  });
  for (unsigned Index = 0; Index < Parts; ++Index)
    E.setResult(O, Index, partOf(All, Index));
}

void AccessEmitter::store() {
  SmallVector<Value *> Stored;
  for (unsigned Index = 1; Index <= Parts; ++Index)
    Stored.push_back(E.operand(O, Index, Packed->getElementType()));
  Value *All = interleave(Stored);
  E.settleDoubts();

  BasicBlock *Joined = E.newBlock();
  BasicBlock *Else = enterIfSpaced(O.Immediate, offsetof(Window, GroupRoom));
  noteUse(O.Immediate, All);
  B.CreateMaskedStore(
      All, Bytes, Align(1),
      B.CreateShuffleVector(E.mask(8 * O.PartBytes),
                            createReplicatedMask(Parts, GroupLanes)));
  Type *Octets = FixedVectorType::get(B.getInt8Ty(), GroupLanes * O.Immediate);
  rarely(mayBeFresh(), [&] {
    Value *HasJunk = B.CreateOrReduce(
        B.CreateICmpEQ(B.CreateBitCast(All, Octets), junkBytes(Octets)));
    rarely(HasJunk, [&] {
      call(noteGroupWritten, B.getVoidTy(),
           {pointerTo(&O), Site, First, E.GroupBits});
    });
  });
  B.CreateBr(Joined);

  B.SetInsertPoint(Else);
  Value *Buffer = newBuffer();
  B.CreateAlignedStore(All, Buffer, Align(1));
  goThrough(Buffer);
  B.CreateBr(Joined);
  B.SetInsertPoint(Joined);
}

static bool givesUniform(const Emitter &E, const Op &O) {
  if (O.Run == ops::threadIndex || O.Run == ops::laneIndex ||
      O.Computes == Formula::Store || O.Traits.IsFlat ||
      O.Aperture == PrivateAperture)
    return false;
  return all_of(seq<unsigned>(O.In.size()),
                [&](unsigned Index) { return E.isUniform(O, Index); });
}

static Value *emitValue(Emitter &E, const Op &O) {
  if (O.Run == ops::laneIndex)
    return E.laneNumbers();
  if (O.Run == ops::threadIndex)
    return E.loadRow(E.fieldOf(E.Position,
                               offsetof(Coordinates, Threads) + 8 * O.Immediate,
                               E.B.getPtrTy()));
  if (O.Run == ops::blockIndex)
    return E.fieldOf(E.Position, offsetof(Coordinates, Block) + 8 * O.Immediate,
                     E.B.getInt64Ty());
  return emitFormula(E, O);
}

Function &emitRoutine(Module &Host, StringRef Name, const FunctionCode &Code,
                      const Stretch &Part, bool IsWhole) {
  Emitter E(Host, Name, Code, Part, IsWhole);
  unsigned Windows = 0;
  for (uint32_t At = Part.First; At < Part.End; ++At) {
    const Op &O = Code.Ops[At];
    E.enter(givesUniform(E, O));
    if (O.Computes == Formula::Load)
      AccessEmitter(E, O, Windows++).load();
    else if (O.Computes == Formula::Store)
      AccessEmitter(E, O, Windows++).store();
    else if (O.Run != ops::move)
      E.setResult(O, 0, emitValue(E, O));
    else
      for (unsigned Index = 0; Index < O.In.size(); ++Index)
        E.setResult(O, Index, E.wholeOperand(O, Index));
  }
  return E.finish();
}

} // namespace wavelift::sim
