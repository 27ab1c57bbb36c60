// A stretch is a run of operations in which no lane affects another. It may
// branch forwards, and is entered only at its start. One that has run often is
// compiled to the host's vector instructions.
//
// The compiled code covers the common case only, a group of lanes at a time. At
// anything else, such as a stray address, fresh memory or a result that LLVM
// leaves undefined, it leaves that group and the later ones to the interpreter.
// So the interpreter alone says what is reported, and what the hardware does.
//
// All lanes must load before any stores. So a store ends its stretch, and the
// compiled code only prepares it.

#ifndef WAVELIFT_LIB_SIM_COMPILE_STRETCH_H
#define WAVELIFT_LIB_SIM_COMPILE_STRETCH_H

#include "llvm/ADT/SmallVector.h"
#include <atomic>
#include <cstdint>

namespace wavelift::sim {

class Wave;
struct Dim3;
struct Op;
struct Window;

constexpr unsigned MaxLanes = 64, GroupLanes = 16;
using LaneMask = uint64_t;
constexpr LaneMask WholeGroup = (1 << GroupLanes) - 1;

constexpr bool fillsGroups(LaneMask Lanes) {
  return (Lanes & ~uint64_t(0) / WholeGroup) * WholeGroup == Lanes;
}

/// What compiled code knows of the launch, and of a wavefront's place in it.
struct Coordinates {
  const uint64_t *Threads[3];
  const Dim3 *Block;
  /// The bytes at PacketAddress.
  const char *LaunchData;
  uint64_t LaunchBytes;
};

/// The lanes of a group that have read shared memory, at even steps.
struct GroupRead {
  /// Of the group's first lane, be that active or not, in Block::Shared.
  uint64_t Offset : 24;
  /// Counted from the start of the stretch.
  uint64_t Operation : 8;
  uint64_t FirstLane : 8;
  uint64_t Stride : 8;
  uint64_t Lanes : GroupLanes;
};

struct PreparedStore {
  static constexpr unsigned MostBytes = 16;

  /// The lanes of the groups whose addresses are not neighbours.
  LaneMask Scattered;
  /// Of the other groups, only the first lane has one.
  alignas(64) uint64_t Addresses[MaxLanes];
  char Data[MaxLanes * MostBytes];
};

struct Stretch {
  /// Compiling time grows faster than the length.
  static constexpr unsigned MostOperations = 128, MostExits = 8;

  /// What a run of the compiled code leaves behind.
  struct Outcome {
    /// The lanes that have come to each of Exits.
    LaneMask Leaving[MostExits];
    GroupRead *EndOfReads;
    PreparedStore Store;
    GroupRead Reads[MostOperations * MaxLanes];
  };
  /// Returns the active lanes that it has left to the interpreter.
  using Routine = LaneMask (*)(Wave *, uint64_t *Registers, LaneMask Active,
                               Window *, const Coordinates *, Outcome *);
  /// What a version of the compiled code may take for granted, as bits.
  enum Premise : uint8_t {
    /// Each group has all of its lanes active, or none.
    WholeGroups = 1,
    /// Each group lies within one row of the block.
    GroupsInRows = 2
  };
  struct Version {
    std::atomic<uint64_t> Runs = 0;
    std::atomic<Routine> Compiled = nullptr;
  };

  uint32_t First = 0, End = 0;
  /// The operations that lanes go on with. The first is End.
  llvm::SmallVector<uint32_t, MostExits> Exits;
  /// Where End leads by jumps alone, and whether the function returns there.
  uint32_t Onward = 0;
  bool Returns = false;
  /// Set if the last operation is a store. If that needs the interpreter, it
  /// does nothing and returns false.
  bool (*MakeStore)(Wave &, const Op &, Window &, PreparedStore &,
                    LaneMask) = nullptr;
  /// The premises that are of any use to it.
  uint8_t Gains = WholeGroups;
  /// Which of a block's windows its accesses use, once it is compiled.
  uint32_t FirstWindow = 0, EndWindow = 0;
  Version Versions[4];
};

} // namespace wavelift::sim

#endif
