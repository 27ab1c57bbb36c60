// Checkers observe the events of one block at a time, and file reports.

#ifndef WAVELIFT_LIB_SIM_CHECKERS_CHECKER_H
#define WAVELIFT_LIB_SIM_CHECKERS_CHECKER_H

#include "Code.h"
#include <memory>

namespace wavelift::sim {

class Block;

/// One operation's accesses, before they take effect.
struct Access {
  const Op &Site;
  AccessTraits Traits;
  LaneMask Lanes;
  uint64_t Size;
  /// For each lane, where the bytes are.
  char *const *Bytes;
};

class Checker {
public:
  virtual ~Checker() = default;

  virtual void blockStarted() {}
  /// Lanes are about to use shared memory.
  virtual void accessingShared(Wave &, const Access &) {}
  /// Compiled code, which begins at \p First, has read shared memory.
  virtual void readInStretch(Wave &, const Op & /*First*/,
                             llvm::MutableArrayRef<GroupRead>) {}
  /// The write that was last announced has taken effect.
  virtual void wroteShared(Wave &, const Access &) {}
  /// A lane is about to use a flat address that lies in no allocation.
  virtual void strayed(Wave &, unsigned /*Lane*/, uint64_t /*Address*/,
                       uint64_t /*Size*/, AccessTraits) {}
  virtual void fenced(Wave &) {}
  /// Every wavefront has finished or is at a barrier, and these will go on.
  virtual void barrierOpened() {}
  /// A wavefront has used up its time slice.
  virtual void yielded(Wave &) {}
  /// Operands are the two sides of the comparison that led to the trap, if
  /// the second is a ballot.
  virtual void trapped(Wave &, llvm::ArrayRef<Reg> /*Operands*/) {}
};

std::unique_ptr<Checker> makeMemoryChecker(Block &Observed);
std::unique_ptr<Checker> makeRaceChecker(Block &Observed);
std::unique_ptr<Checker> makeBarrierChecker(Block &Observed);
std::unique_ptr<Checker> makeHangChecker(Block &Observed);
std::unique_ptr<Checker> makeTrapChecker();

} // namespace wavelift::sim

#endif
