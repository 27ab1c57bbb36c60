// Atomic updates of global memory whose results nothing uses. A block need not
// wait for its turn to make one: it goes on, and makes them all when that
// comes.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_HELDUPDATES_H
#define WAVELIFT_LIB_SIM_EXECUTE_HELDUPDATES_H

#include "Code.h"

namespace wavelift::sim {

class Freshness;
struct Region;

class HeldUpdates {
public:
  bool empty() const { return Runs.empty(); }
  bool isFull() const { return Updates.size() >= MostUpdates; }
  /// Whether one is for the region that starts at this address.
  bool concerns(uint64_t RegionAddress) const { return spanOf(RegionAddress); }
  /// Whether one of the lanes may use what one of them is to change.
  bool meets(uint64_t RegionAddress, const uint64_t *Addresses, LaneMask Lanes,
             uint64_t Size) const;

  /// All of the lanes' addresses must lie in the region.
  void add(const Op &Site, const Region &Where, const uint64_t *Addresses,
           const uint64_t *Operands, LaneMask Lanes);
  void apply();

private:
  static constexpr size_t MostUpdates = 1 << 19;

  struct Update {
    uint64_t Address, Operand;
  };
  /// The updates up to End that one operation has made in one region.
  struct Run {
    const Op *Site;
    size_t End;
    uint64_t RegionAddress;
    char *Bytes;
    Freshness *Fresh;
  };
  struct Span {
    uint64_t RegionAddress, First, End;
  };

  const Span *spanOf(uint64_t RegionAddress) const;

  std::vector<Update> Updates;
  std::vector<Run> Runs;
  llvm::SmallVector<Span> Spans;
};

} // namespace wavelift::sim

#endif
