// Translates calls: to functions, to inline assembly, and to the intrinsics
// that are more than arithmetic.

#include "Execute/Block.h"
#include "Execute/Operations/Lanewise.h"
#include "Execute/Operations/Operations.h"
#include "Lowering.h"
#include "Prepare.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace wavelift::sim {

Lowering::Lowered Lowering::lowerCall(const CallInst &I) {
  if (I.isInlineAsm())
    return lowerAssembly(I);
  if (const auto *Builtin = dyn_cast<IntrinsicInst>(&I))
    return lowerIntrinsic(*Builtin);

  auto *Callee =
      dyn_cast<Function>(I.getCalledOperand()->stripPointerCastsAndAliases());
  StringRef Name = Callee ? Callee->getName() : "";
  if (Name == MaskTrapName)
    return emitWhole(ops::trap, allOperands());
  if (Name == NoteReadName) {
    appendAccess(ops::noteRead, allOperands(), 0, SharedSpace,
                 cast<ConstantInt>(I.getArgOperand(2))->getZExtValue(),
                 {.Reads = true});
    return Regs();
  }
  // The simulator's own allocator lets the checkers see each allocation.
  if (Name == "__ockl_dm_alloc" && I.arg_size() == 1)
    return emitWhole(ops::allocateHeap, allOperands());
  if (Name == "__ockl_dm_dealloc" && I.arg_size() == 1)
    return emitWhole(ops::freeHeap, allOperands());
  if (Callee && (Callee->isDeclaration() || Callee->isVarArg()))
    return std::nullopt;

  Regs In = valueOf(I.getCalledOperand());
  In.append(allOperands());
  Regs Returned = emitWhole(ops::call, In);
  if (Callee) {
    Code.Callees.insert(Callee);
  } else {
    // Lanes may call different functions, and have to meet again here.
    Code.CallsIndirectly = true;
    uint32_t After = Code.Ops.size() + 1;
    append(ops::jump).Targets[0] = After;
  }
  return Returned;
}

/// Supports what libraries use: hints, and a load or store that bypasses the
/// caches.
Lowering::Lowered Lowering::lowerAssembly(const CallInst &I) {
  SmallVector<StringRef> Mnemonics;
  for (StringRef Line :
       split(cast<InlineAsm>(I.getCalledOperand())->getAsmString(), '\n')) {
    StringRef Word = getToken(Line, " \t(;").first;
    if (!Word.empty() && !Line.ltrim().starts_with(";") &&
        !Word.starts_with("s_wait") && !Word.starts_with("s_nop"))
      Mnemonics.push_back(Word);
  }
  // With no instructions, a result is the operand that is tied to it.
  size_t ResultParts = widthsOf(I.getType()).size();
  if (Mnemonics.empty() && allOperands().size() >= ResultParts)
    return Regs(ArrayRef(allOperands()).take_back(ResultParts));
  if (Mnemonics.size() != 1)
    return std::nullopt;
  StringRef Name = Mnemonics[0];
  if (Name == "s_barrier")
    return emitWhole(ops::barrier, {});

  bool IsAccess = Name.consume_front("flat_") ||
                  Name.consume_front("global_") || Name.consume_front("ds_");
  auto [Verb, Unit] = Name.split('_');
  unsigned Bits = StringSwitch<unsigned>(Unit)
                      .Cases({"ubyte", "sbyte", "byte", "b8"}, 8)
                      .Cases({"ushort", "sshort", "short", "b16"}, 16)
                      .Cases({"dword", "b32"}, 32)
                      .Cases({"dwordx2", "b64"}, 64)
                      .Cases({"dwordx4", "b128"}, 128)
                      .Default(0);
  if (!IsAccess || !Bits || !I.arg_size() ||
      !I.getArgOperand(0)->getType()->isPointerTy())
    return std::nullopt;
  Reg Address = valueOf(I.getArgOperand(0))[0];
  unsigned Space = I.getArgOperand(0)->getType()->getPointerAddressSpace();
  Type *Moved = Type::getIntNTy(F.getContext(), Bits);
  noteAlignment(Space, Align(Bits / 8), Bits / 8);
  if ((Verb == "load" || Verb == "read") && ResultParts) {
    Regs Parts = load(Address, Space, Moved, {.Reads = true, .Atomic = true});
    if (Unit.starts_with("s"))
      Parts[0] =
          emit(vectorOp([](Signed A) { return A.Value; }), Parts[0], 32, Bits);
    return repack(Parts,
                  Bits < 32 ? SmallVector<unsigned, 4>{32} : widthsOf(Moved),
                  widthsOf(I.getType()));
  }
  if ((Verb != "store" && Verb != "write") || I.arg_size() < 2)
    return std::nullopt;
  const Value *Stored = I.getArgOperand(1);
  store(Address, Space, Moved,
        repack(valueOf(Stored), widthsOf(Stored->getType()), widthsOf(Moved)),
        {.Writes = true, .Atomic = true});
  return Regs();
}

Lowering::Lowered Lowering::lowerQuery(const IntrinsicInst &I) {
  switch (Intrinsic::ID Id = I.getIntrinsicID()) {
  case Intrinsic::amdgcn_workitem_id_x:
  case Intrinsic::amdgcn_workitem_id_y:
  case Intrinsic::amdgcn_workitem_id_z:
    return emitWhole(ops::threadIndex, {},
                     Id - Intrinsic::amdgcn_workitem_id_x);
  case Intrinsic::amdgcn_workgroup_id_x:
  case Intrinsic::amdgcn_workgroup_id_y:
  case Intrinsic::amdgcn_workgroup_id_z:
    return emitWhole(ops::blockIndex, {},
                     Id - Intrinsic::amdgcn_workgroup_id_x);
  case Intrinsic::amdgcn_wave_id:
    return emitWhole(ops::waveIndex, {});
  case Intrinsic::amdgcn_wavefrontsize:
    return Regs{constant(Owner.Gpu.WaveSize)};
  case Intrinsic::amdgcn_dispatch_ptr:
    return Regs{constant(PacketAddress)};
  case Intrinsic::amdgcn_implicitarg_ptr:
    return Regs{constant(HiddenArgumentsAddress)};
  case Intrinsic::amdgcn_kernarg_segment_ptr:
    return Regs{constant(ArgumentsAddress)};
  case Intrinsic::amdgcn_groupstaticsize:
    return emitWhole(ops::staticSharedBytes, {});
  case Intrinsic::amdgcn_lds_kernel_id:
    return emitWhole(ops::sharedTableRow, {});
  case Intrinsic::readcyclecounter:
  case Intrinsic::readsteadycounter:
  case Intrinsic::amdgcn_s_memtime:
  case Intrinsic::amdgcn_s_memrealtime:
    return emitWhole(ops::clock, {});
  case Intrinsic::amdgcn_s_getreg:
    return emitWhole(ops::readHardwareRegister, allOperands());
  case Intrinsic::is_constant:
    return Regs{constant(0)};
  default:
    return std::nullopt;
  }
}

static Handler crossLaneHandler(Intrinsic::ID Id) {
  switch (Id) {
  case Intrinsic::amdgcn_ballot:
    return ops::ballot;
  case Intrinsic::amdgcn_readfirstlane:
    return ops::readFirstLane;
  case Intrinsic::amdgcn_readlane:
    return ops::readLane;
  case Intrinsic::amdgcn_writelane:
    return ops::writeLane;
  case Intrinsic::amdgcn_ds_bpermute:
    return ops::pullPermute;
  case Intrinsic::amdgcn_ds_permute:
    return ops::pushPermute;
  case Intrinsic::amdgcn_ds_swizzle:
    return ops::swizzle;
  case Intrinsic::amdgcn_update_dpp:
  case Intrinsic::amdgcn_mov_dpp:
    return ops::updateDpp;
  case Intrinsic::amdgcn_mov_dpp8:
    return ops::moveDpp8;
  case Intrinsic::amdgcn_permlane16:
    return ops::permuteInRow;
  case Intrinsic::amdgcn_permlanex16:
    return ops::permuteAcrossRows;
  default:
    return nullptr;
  }
}

Lowering::Lowered Lowering::lowerCrossLane(const IntrinsicInst &I) {
  Intrinsic::ID Id = I.getIntrinsicID();
  if (Id == Intrinsic::amdgcn_mbcnt_lo || Id == Intrinsic::amdgcn_mbcnt_hi) {
    Regs In = allOperands();
    In.push_back(emit(ops::laneIndex, {}));
    In.push_back(constant(Id == Intrinsic::amdgcn_mbcnt_hi ? 32 : 0));
    return emitWhole(
        vectorOp([](uint64_t Mask, uint64_t Sum, uint64_t Lane, uint64_t Half) {
          uint64_t Below = (uint64_t(1) << Lane % 64) - 1;
          return Sum + std::popcount(Mask & Below >> Half % 64);
        }),
        In);
  }
  if (Id == Intrinsic::amdgcn_inverse_ballot)
    return emitWhole(vectorOp([](uint64_t Mask, uint64_t Lane) {
                       return Mask >> Lane % 64;
                     }),
                     {allOperands()[0], emit(ops::laneIndex, {})});

  Handler Run = crossLaneHandler(Id);
  if (!Run)
    return std::nullopt;
  Regs Parts;
  for (unsigned Bits : widthsOf(I.getType())) {
    Regs In(Id == Intrinsic::amdgcn_mov_dpp ? 1 : 0, constant(0));
    for (const Use &Each : I.args()) {
      Regs Operand = valueOf(Each);
      In.push_back(Operand[Parts.size() % Operand.size()]);
    }
    Parts.push_back(emit(Run, In, Bits));
  }
  return Parts;
}

/// Whether an intrinsic only guides the compiler or the hardware's scheduling,
/// or orders what lock step orders anyway.
static bool isHint(const IntrinsicInst &I) {
  static constexpr StringLiteral Prefixes[] = {
      "llvm.amdgcn.wave.barrier", "llvm.amdgcn.sched.", "llvm.amdgcn.iglp.opt",
      "llvm.amdgcn.s.wait", "llvm.amdgcn.s.nop", "llvm.amdgcn.s.setprio",
      "llvm.amdgcn.s.dcache.", "llvm.amdgcn.buffer.wbinvl1",
      "llvm.amdgcn.ds.gws.init", "llvm.prefetch", "llvm.donothing",
      "llvm.fake.use",
      // The interrupt that announces a hostcall, and half of a split barrier.
      "llvm.amdgcn.s.sendmsg", "llvm.amdgcn.s.barrier.signal"};
  StringRef Name = I.getCalledFunction()->getName();
  return I.getType()->isVoidTy() &&
         (I.isAssumeLikeIntrinsic() || any_of(Prefixes, [&](StringRef Each) {
            return Name.starts_with(Each);
          }));
}

Lowering::Lowered Lowering::lowerIntrinsic(const IntrinsicInst &I) {
  // This gives a kernel the shared variables that it reaches through a table.
  if (std::optional<OperandBundleUse> Kept = I.getOperandBundle("ExplicitUse"))
    for (const Use &Each : Kept->Inputs)
      valueOf(Each);
  if (isHint(I))
    return Regs();
  if (const auto *Bytes = dyn_cast<MemIntrinsic>(&I))
    return lowerBytes(*Bytes);
  switch (I.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::invariant_start:
  case Intrinsic::arithmetic_fence:
    return valueOf(I.getArgOperand(
        I.getIntrinsicID() == Intrinsic::invariant_start ? 1 : 0));
  case Intrinsic::amdgcn_s_barrier:
  case Intrinsic::amdgcn_s_barrier_wait:
    return emitWhole(ops::barrier, {});
  case Intrinsic::amdgcn_ds_gws_barrier:
    return emitWhole(ops::gridBarrier, allOperands());
  case Intrinsic::amdgcn_s_sleep:
    return emitWhole(ops::sleep, {});
  case Intrinsic::amdgcn_s_setreg:
    return emitWhole(ops::writeHardwareRegister, allOperands());
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap:
    return emitWhole(ops::trap, {});
  case Intrinsic::stacksave:
    return emitWhole(ops::saveStack, {});
  case Intrinsic::stackrestore:
    return emitWhole(ops::restoreStack, allOperands());
  case Intrinsic::experimental_constrained_fadd:
  case Intrinsic::experimental_constrained_fsub:
  case Intrinsic::experimental_constrained_fmul:
  case Intrinsic::experimental_constrained_fdiv:
  case Intrinsic::experimental_constrained_fma:
    if (I.getType()->isVectorTy())
      return std::nullopt;
    return emitWhole(ops::rounded, allOperands());
  default:
    break;
  }
  if (Lowered Answer = lowerQuery(I))
    return Answer;
  if (Lowered Exchanged = lowerCrossLane(I))
    return Exchanged;
  if (Lowered Converted = lowerByteFloat(I))
    return Converted;
  if (I.mayReadOrWriteMemory())
    return lowerImage(I);
  if (I.isConvergent() || !I.arg_size())
    return lowerMatrix(I);
  return lowerArithmetic(I);
}

} // namespace wavelift::sim
