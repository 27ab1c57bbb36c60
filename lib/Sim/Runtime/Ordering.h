// Finds work that may overlap on hardware with other work or with the host,
// although here each piece runs as soon as it is submitted.
//
// Each stream is a track, and each piece of work has a tick. A clock says up to
// which tick of each track the work is known to be done; waits join clocks.
// Until the host has waited for a piece, its footprint is pending. A later
// piece whose clock does not cover it must not conflict with it. Neither must
// the host, so pending pages of pinned and managed memory are protected.
//
// The host's threads share one clock, since what orders them cannot be seen.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_ORDERING_H
#define WAVELIFT_LIB_SIM_RUNTIME_ORDERING_H

#include "HostTrace.h"
#include "wavelift/Sim/Footprint.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace wavelift::sim::hip {

/// From track to tick.
struct Clock : llvm::SmallDenseMap<unsigned, uint64_t> {
  Clock() = default;
};

/// A piece of work that has run.
struct Activity {
  /// Such as "kernel sum(int*)" or "copy".
  std::string Name;
  HostTrace Call;
  unsigned Track = 0;
  uint64_t Tick = 0;
  bool Signals = false;
};

struct Race {
  Report Fault;
  /// Whether the earlier work's own result is at stake, since it reads what the
  /// later work changes.
  bool HarmsEarlier;
};

class Ordering {
public:
  explicit Ordering(const DeviceMemory &Memory) : Memory(Memory) {}

  unsigned newTrack();
  void join(Clock &Into, const Clock &Other) const;
  /// Checks work that comes after \p Known, and advances that past it. With
  /// \p HostWaits, the caller goes on to let the host wait for it.
  std::vector<Race> add(Activity Done, Footprint Used, Clock &Known,
                        bool HostWaits);
  void letHostWait(const Clock &For);
  /// Opens the protected page on which the host, or a callback that comes after
  /// \p Known, has faulted.
  std::optional<Report> admitHost(uint64_t Address, const Clock &Known);

private:
  struct Pending {
    std::shared_ptr<const Activity> By;
    Touch How;
    Footprint::Part Used;
  };
  using Protections = std::map<uint64_t, int>;

  bool isDone(const Activity &Earlier, const Clock &Known) const;
  int protectionOf(uint64_t Page) const;
  bool mayProtect(uint64_t Page, const Allocation &Home) const;
  void protect(const Protections &Wanted);

  const DeviceMemory &Memory;
  /// By track: the last tick, and the last that the host has waited for.
  std::vector<uint64_t> Latest, Awaited;
  uint64_t Now = 0;
  size_t BusyTracks = 0;
  /// By page.
  llvm::DenseMap<uint64_t, std::vector<Pending>> Pages;
  Protections Protected;
};

} // namespace wavelift::sim::hip

#endif
