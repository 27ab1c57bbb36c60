// The private memory of a wavefront's lanes.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_PRIVATESTACK_H
#define WAVELIFT_LIB_SIM_EXECUTE_PRIVATESTACK_H

#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace wavelift::sim {

/// An address means the same slot in each lane.
class PrivateStack {
public:
  struct Slot {
    uint32_t Address, Size;
  };

  /// Returns the address of a junk-filled slot, or zero if there is no room.
  uint32_t push(uint64_t Size, uint64_t Alignment, unsigned Lanes);
  size_t depth() const { return Slots.size(); }
  void popTo(size_t Depth) { Slots.truncate(std::min(Depth, depth())); }
  /// The last slot that starts at or before Address.
  const Slot *slotAt(uint32_t Address) const;
  char *bytes() { return Bytes.data(); }
  uint32_t laneStride() const { return Stride; }

private:
  llvm::SmallVector<Slot> Slots;
  std::vector<char> Bytes;
  uint32_t Stride = 0;
};

} // namespace wavelift::sim

#endif
