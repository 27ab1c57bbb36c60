// Translates address arithmetic and the instructions that use memory.

#include "Execute/Operations/Lanewise.h"
#include "Execute/Operations/Operations.h"
#include "Lowering.h"
#include "Prepare.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace wavelift::sim {

Reg Lowering::offsetAddress(Reg Address, Reg Index, unsigned IndexBits,
                            uint64_t Scale, unsigned AddressBits) {
  if (isPowerOf2_64(Scale))
    return computing(Formula::ShiftedOffset,
                     emit(vectorOp([](uint64_t A, Signed I, uint64_t Shift) {
                            return A + (uint64_t(I.Value) << Shift % 64);
                          }),
                          {Address, Index, constant(Log2_64(Scale))},
                          AddressBits, IndexBits));
  return computing(Formula::Offset,
                   emit(vectorOp([](uint64_t A, Signed I, uint64_t Factor) {
                          return A + I.Value * Factor;
                        }),
                        {Address, Index, constant(Scale)}, AddressBits,
                        IndexBits));
}

Lowering::Lowered Lowering::lowerAddress(const GetElementPtrInst &I) {
  unsigned Bits = Layout.getPointerSizeInBits(I.getAddressSpace());
  if (Bits > 64)
    return std::nullopt;
  Regs Addresses;
  for (size_t Each = 0; Each < widthsOf(I.getType()).size(); ++Each) {
    auto ElementOf = [&](const Value *V) {
      return valueOf(V)[V->getType()->isVectorTy() ? Each : 0];
    };
    Reg Address = ElementOf(I.getPointerOperand());
    uint64_t Fixed = 0;
    for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
      const Value *Index = Step.getOperand();
      if (StructType *Record = Step.getStructTypeOrNull()) {
        Fixed += Layout.getStructLayout(Record)->getElementOffset(
            cast<Constant>(Index)->getUniqueInteger().getZExtValue());
        continue;
      }
      uint64_t Scale = Step.getSequentialElementStride(Layout);
      if (const auto *Known = dyn_cast<ConstantInt>(Index))
        Fixed += Known->getValue().sextOrTrunc(64).getZExtValue() * Scale;
      else
        Address = offsetAddress(Address, ElementOf(Index),
                                widthsOf(Index->getType())[0], Scale, Bits);
    }
    Addresses.push_back(
        Fixed ? offsetAddress(Address, constant(Fixed), 64, 1, Bits) : Address);
  }
  return Addresses;
}

Op &Lowering::appendAccess(Handler Run, ArrayRef<Reg> In, size_t Results,
                           unsigned Space, uint64_t Size, AccessTraits Traits) {
  Op &New = append(Run, In, Results);
  New.Aperture = apertureOf(Space);
  New.Immediate = Size;
  New.Traits = Traits;
  New.Traits.IsFlat = Space == FlatSpace;
  return New;
}

void Lowering::noteAlignment(unsigned Space, MaybeAlign Alignment,
                             uint64_t Size) {
  if (Space == SharedSpace || Space == FlatSpace)
    Code.SharedCellBytes = std::min<uint64_t>(
        Code.SharedCellBytes,
        commonAlignment(Alignment.valueOrOne(), Size).value());
}

namespace {
/// How a value that is no aggregate lies in memory.
struct Shape {
  Shape(ArrayRef<unsigned> Widths, uint64_t Bytes) {
    if (all_equal(Widths) && is_contained({8U, 16U, 32U, 64U}, Widths[0])) {
      PartBytes = Widths[0] / 8;
      Stored.assign(Widths.begin(), Widths.end());
      return;
    }
    for (uint64_t At = 0; At < Bytes; At += 8)
      Stored.push_back(std::min<uint64_t>(8, Bytes - At) * 8);
  }

  /// Zero for words, of which the last may be cut short.
  unsigned PartBytes = 0;
  SmallVector<unsigned, 4> Stored;
};
} // namespace

/// Accesses that a checker or the scheduler must hear of at once are left out.
static void markPlain(Op &Access, Formula How, unsigned PartBytes) {
  if (!PartBytes || Access.Immediate > PreparedStore::MostBytes ||
      Access.Traits.Atomic || Access.Traits.Volatile ||
      (Access.Aperture == SharedAperture && How == Formula::Store))
    return;
  Access.Computes = How;
  Access.PartBytes = PartBytes;
}

/// The type and offset of each member of an aggregate.
static SmallVector<std::pair<Type *, uint64_t>>
membersOf(Type *T, const DataLayout &Layout) {
  SmallVector<std::pair<Type *, uint64_t>> Members;
  if (auto *Record = dyn_cast<StructType>(T)) {
    for (auto [Member, Offset] :
         zip(Record->elements(),
             Layout.getStructLayout(Record)->getMemberOffsets()))
      Members.emplace_back(Member, Offset);
    return Members;
  }
  Type *Element = T->getArrayElementType();
  for (uint64_t Each = 0; Each < T->getArrayNumElements(); ++Each)
    Members.emplace_back(Element, Each * Layout.getTypeAllocSize(Element));
  return Members;
}

Regs Lowering::load(Reg Address, unsigned Space, Type *T, AccessTraits Traits) {
  Regs Parts;
  if (T->isAggregateType()) {
    for (auto [Member, Offset] : membersOf(T, Layout))
      Parts.append(load(offsetAddress(Address, constant(Offset), 64, 1, 64),
                        Space, Member, Traits));
    return Parts;
  }
  uint64_t Size = Layout.getTypeStoreSize(T);
  Shape Form(widthsOf(T), Size);
  Parts.append(appendAccess(ops::load(Form.PartBytes), Address,
                            Form.Stored.size(), Space, Size, Traits)
                   .Out);
  markPlain(Code.Ops.back(), Formula::Load, Form.PartBytes);
  return repack(Parts, Form.Stored, widthsOf(T));
}

void Lowering::store(Reg Address, unsigned Space, Type *T, ArrayRef<Reg> Parts,
                     AccessTraits Traits) {
  if (T->isAggregateType()) {
    for (auto [Member, Offset] : membersOf(T, Layout)) {
      size_t Count = widthsOf(Member).size();
      store(offsetAddress(Address, constant(Offset), 64, 1, 64), Space, Member,
            Parts.take_front(Count), Traits);
      Parts = Parts.drop_front(Count);
    }
    return;
  }
  uint64_t Size = Layout.getTypeStoreSize(T);
  Shape Form(widthsOf(T), Size);
  Regs In{Address};
  In.append(repack(Parts, widthsOf(T), Form.Stored));
  markPlain(
      appendAccess(ops::store(Form.PartBytes), In, 0, Space, Size, Traits),
      Formula::Store, Form.PartBytes);
}

/// Whether a value decides, within a few steps, if a loop goes on.
static bool decidesExit(const Value &V, const Loop &Around, unsigned Depth) {
  return Depth && any_of(V.users(), [&](const User *Each) {
           const auto *I = cast<Instruction>(Each);
           if (!Around.contains(I))
             return false;
           return I->isTerminator() ? Around.isLoopExiting(I->getParent())
                                    : decidesExit(*I, Around, Depth - 1);
         });
}

/// Whether an atomic operation soon checks what was loaded, as in
/// a compare-and-swap loop. A stale value then does no harm.
static bool isRechecked(const LoadInst &Load, const Instruction *From,
                        unsigned Blocks) {
  const Value *Pointer = Load.getPointerOperand()->stripPointerCasts();
  bool IsOnlyTested = all_of(Load.users(), IsaPred<CmpInst>);
  for (; !From->isTerminator(); From = From->getNextNode()) {
    bool Checks = isa<AtomicCmpXchgInst>(From) ||
                  (IsOnlyTested && isa<AtomicRMWInst>(From));
    if (Checks && From->getOperand(0)->stripPointerCasts() == Pointer)
      return true;
    if (isa<FenceInst>(From))
      return false;
  }
  return Blocks && any_of(successors(From), [&](const BasicBlock *Next) {
           return isRechecked(Load, &Next->front(), Blocks - 1);
         });
}

Lowering::Lowered Lowering::lowerLoad(const LoadInst &I) {
  unsigned Space = I.getPointerAddressSpace();
  const Loop *Around = Loops.getLoopFor(I.getParent());
  if (I.isVolatile() && Around &&
      (Space == SharedSpace || Space == FlatSpace) &&
      decidesExit(I, *Around, 5))
    Code.PollsVolatile = true;
  bool IsGuess = isRechecked(I, &I, 3);
  noteAlignment(Space, I.getAlign(), Layout.getTypeStoreSize(I.getType()));
  return load(valueOf(I.getPointerOperand())[0], Space, I.getType(),
              {.Reads = true,
               .Atomic = I.isAtomic() || IsGuess,
               .Volatile = I.isVolatile(),
               .Deferred = I.hasMetadata(DeferredReadName)});
}

Lowering::Lowered Lowering::lowerStore(const StoreInst &I) {
  Type *T = I.getValueOperand()->getType();
  unsigned Space = I.getPointerAddressSpace();
  noteAlignment(Space, I.getAlign(), Layout.getTypeStoreSize(T));
  store(valueOf(I.getPointerOperand())[0], Space, T,
        valueOf(I.getValueOperand()),
        {.Writes = true,
         .Atomic = I.isAtomic(),
         .Volatile = I.isVolatile(),
         .Releases = isReleaseOrStronger(I.getOrdering())});
  return Regs();
}

Lowering::Lowered Lowering::lowerAtomic(const Instruction &I) {
  Type *T = I.getOperand(1)->getType();
  unsigned Space = I.getOperand(0)->getType()->getPointerAddressSpace();
  unsigned Size = Layout.getTypeStoreSize(T);
  if (Size > sizeof(uint64_t))
    return std::nullopt;
  noteAlignment(Space, Align(Size), Size);
  // Locks are built from exchanges, and often leave the fences out.
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  AccessTraits Traits{
      .Reads = true,
      .Writes = true,
      .Atomic = true,
      .IsSystemWide = is_contained(
          {"", "one-as"},
          F.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I))),
      .Releases = !Update || Update->getOperation() == AtomicRMWInst::Xchg ||
                  isReleaseOrStronger(Update->getOrdering()),
      .IsUnread = Update && I.use_empty()};
  Regs In = valueOf(I.getOperand(0));
  for (const Use &Each : drop_begin(I.operands()))
    In.append(repack(valueOf(Each), widthsOf(T), Size * 8));
  Reg Old = appendAccess(Update ? ops::readModifyWrite : ops::compareExchange,
                         In, 1, Space, Size, Traits)
                .Out[0];
  Regs Result = repack(Old, Size * 8, widthsOf(T));
  if (!Update)
    Result.push_back(equals(Old, In[1]));
  return Result;
}

Lowering::Lowered Lowering::lowerFence(const FenceInst &I) {
  StringRef Scope =
      F.getContext().getSyncScopeName(I.getSyncScopeID()).value_or("");
  if (Scope.starts_with("singlethread") || Scope.starts_with("wavefront"))
    return Regs();
  bool SpansBlocks = !Scope.starts_with("workgroup");
  if (!SpansBlocks && !isReleaseOrStronger(I.getOrdering()))
    return Regs();
  return emitWhole(ops::fence, {}, SpansBlocks);
}

Lowering::Lowered Lowering::lowerAlloca(const AllocaInst &I) {
  Reg Size = 0;
  if (std::optional<TypeSize> Fixed = I.getAllocationSize(Layout)) {
    Size = constant(*Fixed);
    Code.PrivateBytes += *Fixed;
  } else {
    Size = offsetAddress(constant(0), valueOf(I.getArraySize())[0], 64,
                         Layout.getTypeAllocSize(I.getAllocatedType()), 64);
  }
  return emitWhole(ops::allocatePrivate, Size, I.getAlign().value());
}

Lowering::Lowered Lowering::lowerBytes(const MemIntrinsic &I) {
  const auto *Length = dyn_cast<ConstantInt>(I.getLength());
  auto Flatten = [&](const Value *Pointer, MaybeAlign Alignment) {
    unsigned Space = Pointer->getType()->getPointerAddressSpace();
    noteAlignment(Space, Alignment, Length ? Length->getZExtValue() : 1);
    return castAddress(valueOf(Pointer)[0], Space, FlatSpace);
  };
  const auto *Copy = dyn_cast<MemTransferInst>(&I);
  return emitWhole(Copy ? ops::copyBytes : ops::fillBytes,
                   {Flatten(I.getRawDest(), I.getDestAlign()),
                    Copy ? Flatten(Copy->getRawSource(), Copy->getSourceAlign())
                         : valueOf(I.getArgOperand(1))[0],
                    valueOf(I.getLength())[0]});
}

} // namespace wavelift::sim
