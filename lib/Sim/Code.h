// The register code that kernels are translated to before they run.
//
// A register is a row of 64-bit lanes. Narrower values are zero-extended, and
// vectors, aggregates and wider integers take several registers.
//
// Blocks are laid out in topological order with each loop in one piece, and a
// wavefront always runs its earliest waiting lanes. So an operation runs at
// most once in each iteration of its loop, and may overwrite the inactive lanes
// of its result. Only moves along edges have to leave them alone.

#ifndef WAVELIFT_LIB_SIM_CODE_H
#define WAVELIFT_LIB_SIM_CODE_H

#include "Compile/Stretch.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <deque>
#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace wavelift::sim {

/// The offset of a row in the call's registers or, with ConstantFlag, in the
/// function's constants. Until registers are allocated, just a number.
using Reg = uint32_t;
constexpr Reg ConstantFlag = 1U << 31;
using Regs = llvm::SmallVector<Reg, 4>;

enum AddressSpace : unsigned {
  FlatSpace = 0,
  SharedSpace = 3,
  ConstantSpace = 4,
  PrivateSpace = 5
};

/// Shared and private addresses have 32 bits. These are added to make them
/// flat.
constexpr uint64_t SharedAperture = uint64_t(1) << 60;
constexpr uint64_t PrivateAperture = uint64_t(2) << 60;
constexpr uint64_t ApertureMask = ~uint64_t(0) << 32;

constexpr uint64_t apertureOf(unsigned Space) {
  if (Space == SharedSpace)
    return SharedAperture;
  return Space == PrivateSpace ? PrivateAperture : 0;
}

/// Each shared variable has a slot of addresses to itself, so that an overrun
/// does not land in its neighbour. All dynamic arrays are one variable.
constexpr unsigned SharedSlotBits = 18;
constexpr uint32_t SharedSlotMargin = 1 << 15;
constexpr unsigned DynamicSharedSlot = 1;

constexpr uint32_t sharedSlotAddress(unsigned Slot) {
  return (Slot << SharedSlotBits) + SharedSlotMargin;
}

/// What the checkers and the scheduler need to know of a memory operation.
struct AccessTraits {
  bool Reads : 1 = false;
  bool Writes : 1 = false;
  bool Atomic : 1 = false;
  bool Volatile : 1 = false;
  /// An atomic that the host and other devices may take part in.
  bool IsSystemWide : 1 = false;
  /// Hands the wavefront's earlier accesses on to whoever reads the value.
  bool Releases : 1 = false;
  /// Observers hear of it from a later operation, for the lanes that use it.
  bool Deferred : 1 = false;
  /// An atomic update whose result nothing uses.
  bool IsUnread : 1 = false;
  /// The address is a flat one, so it may lie in any kind of memory.
  bool IsFlat : 1 = false;
};

/// What an operation computes, in the terms of LLVM's own instructions. One
/// with a formula can be compiled.
enum class Formula : uint8_t {
  None,
  /// Its origin, on one element of each operand.
  Origin,
  /// A + sext(B) * C
  Offset,
  /// A + (sext(B) << C)
  ShiftedOffset,
  /// A >> B
  Extract,
  /// A | B << C
  Deposit,
  /// A ? B : C
  Select,
  /// The bytes of each part of a plain access are in PartBytes.
  Load,
  Store
};

class Wave;
struct Op;
using Handler = void (*)(Wave &, const Op &);

struct Op {
  Handler Run = nullptr;
  llvm::SmallVector<Reg, 4> In;
  llvm::SmallVector<Reg, 2> Out;
  /// The bits that a result has.
  uint64_t ResultMask = ~uint64_t(0);
  /// A size, an offset or a selector; see the handler.
  uint64_t Immediate = 0;
  /// Added to an address to make it flat.
  uint64_t Aperture = 0;
  /// The indices of the operations to continue at.
  uint32_t Targets[2] = {};
  /// The width of the signed operands.
  uint8_t OperandBits = 64;
  AccessTraits Traits;
  Formula Computes = Formula::None;
  uint8_t PartBytes = 0;
  /// A bit for each operand that is the same in all active lanes.
  uint32_t UniformOperands = 0;
  /// The index of the last operation that may need one of the results.
  uint32_t LastUse = 0;
  /// Whether no earlier operation has written to the results, in any lane.
  bool IsFirstWrite = true;
  /// What it counts towards the step limit. So that compiling changes nothing,
  /// a stretch is counted at its start, by its shortest path.
  uint8_t Steps = 1;
  const llvm::Instruction *Origin = nullptr;
  Stretch *Starts = nullptr;
};

struct FunctionCode {
  std::vector<Op> Ops;
  std::deque<Stretch> Stretches;
  std::vector<uint64_t> Constants;
  Regs Parameters;
  /// The lanes of all registers together.
  uint32_t RegisterWords = 0;

  // What the kernels that reach this function inherit from it.
  llvm::SetVector<llvm::Function *> Callees;
  llvm::SetVector<unsigned> SharedSlots;
  bool CallsIndirectly = false;
  bool PollsVolatile = false;
  unsigned SharedCellBytes = 4;
  uint32_t PrivateBytes = 0;
};

/// The first and last operation of a loop.
struct LoopSpan {
  uint32_t First, Last;
};

/// Fills in UniformOperands, while there are still Count register numbers. The
/// lanes that are active together always move to a \p Steady one together.
void markUniformOperands(FunctionCode &Code, unsigned Count,
                         llvm::ArrayRef<Reg> Steady);

/// Replaces register numbers, of which there are Count, with offsets. Values
/// that are not alive together share a row. Inner loops must come first.
void allocateRegisters(FunctionCode &Code, unsigned Count,
                       llvm::ArrayRef<LoopSpan> Loops, unsigned WaveSize);

/// Cuts finished code into the stretches that can be compiled.
void findStretches(FunctionCode &Code);

} // namespace wavelift::sim

#endif
