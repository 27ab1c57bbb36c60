// A group whose lanes use neighbouring addresses within the access's window, or
// all the same one, takes one check and one vector access. Any other goes
// through a buffer, which Window.cpp fills. That also makes the stores.

#include "Routine.h"
#include "Emitter.h"
#include "Execute/Block.h"
#include "Execute/Operations/Operations.h"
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
  AccessEmitter(Emitter &E, const Op &O, unsigned Index, unsigned Operation);
  void load();
  void store();

private:
  Value *field(size_t Offset, Type *T) { return E.fieldOf(Site, Offset, T); }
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
  void noteUse(uint64_t Stride);
  Value *loadLaunchData();
  Value *loadThroughWindow();

  Emitter &E;
  IRBuilder<> &B;
  const Op &O;
  const unsigned Operation, Parts;
  /// All parts of all lanes, as they lie in memory.
  FixedVectorType *Packed;
  Value *Site;
  const Spacing Spaced;
  Value *First, *Offset = nullptr, *Bytes = nullptr;
};
} // namespace

AccessEmitter::AccessEmitter(Emitter &E, const Op &O, unsigned Index,
                             unsigned Operation)
    : E(E), B(E.B), O(O), Operation(Operation),
      Parts(O.Immediate / O.PartBytes),
      Packed(FixedVectorType::get(B.getIntNTy(8 * O.PartBytes),
                                  Parts * (E.IsUniform ? 1 : GroupLanes))),
      Site(E.pointerInto(E.Windows, Index * sizeof(Window))),
      Spaced(E, B.CreateAdd(E.operand(O, 0, 64),
                            E.spread(B.getInt64(O.Aperture)))),
      First(Spaced.first()) {}

static bool isLaunchData(const Value *Address) {
  const auto *Fixed = dyn_cast<ConstantInt>(Address);
  return Fixed && (Fixed->getZExtValue() & ApertureMask) == PacketAddress;
}

Value *AccessEmitter::newBuffer() {
  IRBuilder<> Entry(&E.F.front(), E.F.front().begin());
  return Entry.CreateAlloca(
      ArrayType::get(B.getInt8Ty(), PreparedStore::MostBytes * GroupLanes));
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
  if (Stride && O.Aperture != SharedAperture)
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

void AccessEmitter::noteUse(uint64_t Stride) {
  if (O.Aperture != SharedAperture)
    return rarely(
        B.CreateIsNotNull(field(offsetof(Window, Used), B.getPtrTy())), [&] {
          call(noteGroupRead, B.getVoidTy(),
               {pointerTo(&O), Site, First, B.getInt64(Stride), E.GroupBits});
        });
  if (O.Traits.Deferred)
    return;
  Value *Entry =
      B.CreateAdd(Offset, field(offsetof(Window, InShared), B.getInt64Ty()));
  auto Put = [&](Value *Field, GroupRead One) {
    Entry = B.CreateAdd(
        Entry, B.CreateMul(Field, B.getInt64(std::bit_cast<uint64_t>(One))));
  };
  Put(B.getInt64(1), {.Operation = Operation, .Stride = Stride});
  Put(E.FirstLane, {.FirstLane = 1});
  Put(E.GroupBits, {.Lanes = 1});
  Value *End = E.pointerInto(E.Outcome, offsetof(Stretch::Outcome, EndOfReads));
  Value *Next = B.CreateLoad(B.getPtrTy(), End);
  B.CreateStore(Entry, Next);
  B.CreateStore(E.pointerInto(Next, sizeof(GroupRead)), End);
}

/// The launch's own data needs no window. Null for any other address.
Value *AccessEmitter::loadLaunchData() {
  if (!E.IsUniform || !isLaunchData(First))
    return nullptr;
  const uint64_t At = cast<ConstantInt>(First)->getZExtValue() - PacketAddress;
  if (PacketAddress + At + O.Immediate > ArgumentsAddress)
    E.doubt(B.CreateICmpULT(E.fieldOf(E.Position,
                                      offsetof(Coordinates, LaunchBytes),
                                      B.getInt64Ty()),
                            B.getInt64(At + O.Immediate)));
  E.settleDoubts();
  Value *Data =
      E.fieldOf(E.Position, offsetof(Coordinates, LaunchData), B.getPtrTy());
  return B.CreateAlignedLoad(Packed, E.pointerInto(Data, At), Align(1));
}

Value *AccessEmitter::loadThroughWindow() {
  E.settleDoubts();
  Offset = B.CreateSub(First, field(offsetof(Window, Address), B.getInt64Ty()));
  Bytes = B.CreatePtrAdd(field(offsetof(Window, Bytes), B.getPtrTy()), Offset);
  BasicBlock *Joined = E.newBlock();
  PHINode *All = PHINode::Create(Packed, 3, "", Joined);
  auto Join = [&](Value *Loaded, BasicBlock *Else) {
    All->addIncoming(Loaded, B.GetInsertBlock());
    B.CreateBr(Joined);
    B.SetInsertPoint(Else);
  };
  if (!E.IsUniform && E.isConditional()) {
    BasicBlock *Nobody = E.newBlock(), *Else = E.newBlock();
    B.CreateCondBr(B.CreateIsNull(E.GroupBits), Nobody, Else);
    B.SetInsertPoint(Nobody);
    Join(Constant::getNullValue(Packed), Else);
  }
  if (!E.IsUniform) {
    BasicBlock *Else = enterIfSpaced(O.Immediate, offsetof(Window, GroupRoom));
    noteUse(O.Immediate);
    Join(B.CreateAlignedLoad(Packed, Bytes, Align(1)), Else);
  }
  // The optimiser merges the loads of `a[i]` and `a[i + 1]`.
  if (!E.IsUniform && Parts > 1) {
    BasicBlock *Else = enterIfSpaced(O.PartBytes, offsetof(Window, GroupRoom));
    noteUse(O.PartBytes);
    SmallVector<Value *> Rows;
    for (uint64_t At = 0; At < O.Immediate; At += O.PartBytes)
      Rows.push_back(B.CreateAlignedLoad(E.shaped(Packed->getElementType()),
                                         E.pointerInto(Bytes, At), Align(1)));
    Join(interleave(Rows), Else);
  }
  BasicBlock *Else = enterIfSpaced(0, offsetof(Window, LaneRoom));
  noteUse(0);
  Value *One = B.CreateAlignedLoad(
      FixedVectorType::get(Packed->getElementType(), Parts), Bytes, Align(1));
  SmallVector<int> Repeated;
  for (unsigned At = 0; At < Packed->getNumElements(); ++At)
    Repeated.push_back(int(At % Parts));
  Join(B.CreateShuffleVector(One, Repeated), Else);

  Value *Buffer = newBuffer(), *List = newBuffer();
  B.CreateAlignedStore(Spaced.addresses(), List, Align(1));
  E.leaveIf(
      B.CreateIsNull(call(groupLoadFor(O), B.getInt8Ty(),
                          {E.TheWave, pointerTo(&O), Site, List, E.FirstLane,
                           E.GroupBits, Buffer, B.getInt64(Operation)})));
  Join(B.CreateFreeze(B.CreateAlignedLoad(Packed, Buffer, Align(1))), Joined);
  if (O.Aperture == SharedAperture)
    return All;

  rarely(B.CreateIsNotNull(field(offsetof(Window, Fresh), B.getPtrTy())), [&] {
    const APInt Junk = APInt::getSplat(8 * O.PartBytes, APInt(8, JunkByte));
    for (unsigned Index = 0; Index < Parts; ++Index) {
      Value *Part = partOf(All, Index);
      E.doubt(B.CreateICmpEQ(Part, ConstantInt::get(Part->getType(), Junk)));
    }
    E.settleDoubts();
  });
  return All;
}

void AccessEmitter::load() {
  Value *All = loadLaunchData();
  if (!All)
    All = loadThroughWindow();
  for (unsigned Index = 0; Index < Parts; ++Index)
    E.setResult(O, Index, partOf(All, Index));
}

void AccessEmitter::store() {
  SmallVector<Value *> Stored;
  for (unsigned Index = 1; Index <= Parts; ++Index)
    Stored.push_back(E.operand(O, Index, Packed->getElementType()));
  Value *Store = E.pointerInto(E.Outcome, offsetof(Stretch::Outcome, Store));
  auto PlaceIn = [&](size_t Array, uint64_t Size) {
    return B.CreatePtrAdd(E.pointerInto(Store, Array),
                          B.CreateMul(E.FirstLane, B.getInt64(Size)));
  };
  B.CreateAlignedStore(interleave(Stored),
                       PlaceIn(offsetof(PreparedStore, Data), O.Immediate),
                       Align(16));
  Value *List = PlaceIn(offsetof(PreparedStore, Addresses), sizeof(uint64_t));
  B.CreateStore(First, List);
  rarely(B.CreateNot(Spaced.is(O.Immediate)), [&] {
    B.CreateAlignedStore(Spaced.addresses(), List, Align(64));
    Value *Scattered = E.pointerInto(Store, offsetof(PreparedStore, Scattered));
    B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt64Ty(), Scattered),
                             B.CreateShl(E.GroupBits, E.FirstLane)),
                  Scattered);
  });
}

static bool givesUniform(Emitter &E, const Op &O) {
  if (O.Run == ops::threadIndex || O.Run == ops::laneIndex ||
      O.Computes == Formula::Store || O.Traits.IsFlat ||
      O.Aperture == PrivateAperture)
    return false;
  // The prologue always runs, and a load that no lane makes must not be noted.
  return all_of(seq<unsigned>(O.In.size()),
                [&](unsigned Index) { return E.isUniform(O, Index); }) &&
         (O.Computes != Formula::Load || !E.isConditional() ||
          isLaunchData(E.wholeOperand(O, 0)));
}

static Value *emitValue(Emitter &E, const Op &O) {
  if (O.Run == ops::laneIndex)
    return E.laneNumbers();
  if (O.Run == ops::threadIndex)
    return E.threadIndex(O.Immediate);
  if (O.Run == ops::blockIndex)
    return E.fieldOf(
        E.fieldOf(E.Position, offsetof(Coordinates, Block), E.B.getPtrTy()),
        sizeof(Dim3::X) * O.Immediate, E.B.getInt32Ty());
  return emitFormula(E, O);
}

Function &emitRoutine(Module &Host, StringRef Name, const FunctionCode &Code,
                      const Stretch &Part, unsigned Premises) {
  Emitter E(Host, Name, Code, Part, Premises);
  unsigned Windows = 0;
  for (uint32_t At = Part.First; At < Part.End; ++At) {
    const Op &O = Code.Ops[At];
    E.arriveAt(At);
    E.enter(givesUniform(E, O));
    if (O.Computes == Formula::Load)
      AccessEmitter(E, O, Windows++, At - Part.First).load();
    else if (O.Computes == Formula::Store)
      AccessEmitter(E, O, Windows++, At - Part.First).store();
    else if (O.Run == ops::jump || O.Run == ops::branch)
      E.depart(O);
    else if (O.Run == ops::move)
      E.move(O);
    else
      E.setResult(O, 0, emitValue(E, O));
  }
  return E.finish();
}

} // namespace wavelift::sim
