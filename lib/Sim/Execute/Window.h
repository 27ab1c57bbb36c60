// What an access in compiled code knows of the memory that it used last.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_WINDOW_H
#define WAVELIFT_LIB_SIM_EXECUTE_WINDOW_H

#include "Code.h"
#include "wavelift/Sim/Footprint.h"

namespace wavelift::sim {

struct Window {
  uint64_t Address = 0;
  /// The offsets below these are right for one lane, and for the first of a
  /// group of neighbours. They are zero if each access has to be looked at.
  uint64_t LaneRoom = 0, GroupRoom = 0;
  char *Bytes = nullptr;
  /// Null if no byte of it is fresh.
  Freshness *Fresh = nullptr;
  /// Null unless its use belongs in the launch's footprint.
  Footprint *Used = nullptr;
};

/// Copies between a group's flat addresses and a buffer with a place for each
/// lane, and moves the window there. If the access needs the interpreter, it
/// does nothing and returns false.
using GroupAccess = bool (*)(Wave &, const Op &, Window &,
                             const uint64_t *Addresses, uint64_t FirstLane,
                             uint64_t Lanes, char *Buffer);
GroupAccess groupAccessFor(const Op &O);

/// For a group whose addresses are \p Stride apart, which is at most the size
/// of the access. \p Changed has the lanes that store a new value.
void noteGroupUsed(const Op &O, const Window &Site, uint64_t First,
                   uint64_t Stride, uint64_t Lanes, uint64_t Changed);

/// Follows a group's store to neighbouring addresses.
void noteGroupWritten(const Op &O, const Window &Site, uint64_t First,
                      uint64_t Lanes);

} // namespace wavelift::sim

#endif
