// A stretch is a run of operations in which no lane affects another. One that
// has run often is compiled to the host's vector instructions.
//
// The compiled code covers the common case only, a group of lanes at a time. At
// anything else, such as a stray address, fresh memory or a result that LLVM
// leaves undefined, it leaves that group and the later ones to the interpreter.
// So the interpreter alone says what is reported, and what the hardware does.

#ifndef WAVELIFT_LIB_SIM_COMPILE_STRETCH_H
#define WAVELIFT_LIB_SIM_COMPILE_STRETCH_H

#include <atomic>
#include <cstdint>

namespace wavelift::sim {

class Wave;
struct Window;

constexpr unsigned GroupLanes = 16;

constexpr bool fillsGroups(uint64_t Lanes) {
  constexpr uint64_t Group = (1 << GroupLanes) - 1;
  return (Lanes & ~uint64_t(0) / Group) * Group == Lanes;
}

/// Where a wavefront is in the grid, for each axis.
struct Coordinates {
  const uint64_t *Threads[3];
  uint64_t Block[3];
};

struct Stretch {
  struct Lanes {
    /// The active lanes that it has left to the interpreter.
    uint64_t Undone;
    /// Those of the others that take the branch, if it decides one.
    uint64_t Taken;
  };
  using Routine = Lanes (*)(Wave *, uint64_t *Registers, uint64_t Active,
                            Window *, const Coordinates *);

  uint32_t First = 0, End = 0;
  bool Stores = false;
  /// Whether the operation at End is a branch, which it then decides.
  bool Branches = false;
  /// Which of a block's windows its accesses use, once it is compiled.
  uint32_t FirstWindow = 0, EndWindow = 0;
  struct Version {
    std::atomic<uint64_t> Runs = 0;
    std::atomic<Routine> Compiled = nullptr;
  };
  /// One for any lanes, and one for whole groups, which needs no masks.
  Version Versions[2];
};

} // namespace wavelift::sim

#endif
