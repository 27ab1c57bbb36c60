// What an access in compiled code knows of the memory that it used last.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_WINDOW_H
#define WAVELIFT_LIB_SIM_EXECUTE_WINDOW_H

#include "Code.h"
#include "wavelift/Sim/Footprint.h"

namespace wavelift::sim {

struct alignas(64) Window {
  uint64_t Address = 0;
  /// The offsets below these are right for one lane, and for the first of a
  /// group of neighbours. They are zero if each access has to be looked at.
  uint64_t LaneRoom = 0, GroupRoom = 0;
  char *Bytes = nullptr;
  /// Null if no byte of it is fresh.
  Freshness *Fresh = nullptr;
  /// Null unless its use belongs in the launch's footprint.
  Footprint *Used = nullptr;
  /// For shared memory, where Bytes is in Block::Shared.
  uint64_t InShared = 0;
};

/// Copies from a group's flat addresses to a buffer with a place for each lane,
/// and moves the window there. If the load needs the interpreter, it does
/// nothing and returns false. \p Operation is as in a GroupRead.
using GroupLoad = bool (*)(Wave &, const Op &, Window &,
                           const uint64_t *Addresses, uint64_t FirstLane,
                           LaneMask Lanes, char *Buffer, uint64_t Operation);
GroupLoad groupLoadFor(const Op &O);

/// For a group whose addresses are \p Stride apart, which is at most the size
/// of the access.
void noteGroupRead(const Op &O, const Window &Site, uint64_t First,
                   uint64_t Stride, LaneMask Lanes);

decltype(Stretch::MakeStore) storeMakerFor(const Op &O);
/// Puts a store's operands into their rows, for the interpreter to make it.
void handStoreBack(Wave &W, const Op &O, PreparedStore &Store, LaneMask Lanes);

} // namespace wavelift::sim

#endif
