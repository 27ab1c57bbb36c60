// The simulated GPU's global memory.
//
// Addresses are never reused and allocations lie far apart, so a stray access
// can be traced to the allocation that it missed or outlived. They come from
// arenas, each of which goes back to the system once all of it is long free.
//
// The simulator reaches a program's allocations at other addresses than the
// program does. So the host can be kept out of them: of device memory always,
// and of pinned and managed memory while a stream may be using it.

#ifndef WAVELIFT_SIM_MEMORY_H
#define WAVELIFT_SIM_MEMORY_H

#include "wavelift/Sim/Freshness.h"
#include "wavelift/Sim/Options.h"
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>

namespace wavelift::sim {

/// Fills fresh memory. It is far from zero as an integer and as a float.
constexpr uint8_t JunkByte = 0xdb;

constexpr bool hasJunkByte(uint64_t Word) {
  constexpr uint64_t Ones = 0x0101010101010101;
  Word ^= JunkByte * Ones;
  return (Word - Ones) & ~Word & Ones << 7;
}

enum class MemoryKind {
  Device,
  Pinned,
  Managed,
  /// The device's view of host memory that the program owns.
  Registered,
  Variable,
  /// From `malloc` or `new` in a kernel.
  Heap,
  /// The simulator's own.
  Internal
};

struct Allocation {
  uint64_t Address = 0;
  uint64_t Size = 0;
  /// Where the simulator finds the bytes.
  char *Bytes = nullptr;
  MemoryKind Kind = MemoryKind::Device;
  unsigned Flags = 0;
  bool Freed = false;
  /// A variable's name.
  std::string Name;
  int Device = 0;
  /// Null if fresh bytes are not looked for.
  std::shared_ptr<Freshness> Fresh;

  bool isHostVisible() const {
    return Kind == MemoryKind::Pinned || Kind == MemoryKind::Managed ||
           Kind == MemoryKind::Registered;
  }
  /// The pointer that the program has.
  char *start() const {
    return Kind == MemoryKind::Registered ? Bytes
                                          : reinterpret_cast<char *>(Address);
  }
  bool contains(uint64_t At) const { return At - Address < Size; }
  char *bytesAt(uint64_t At) const { return Bytes + (At - Address); }
};

/// Safe to use from several threads.
class DeviceMemory {
public:
  static constexpr uint64_t PageSize = 4096;
  static constexpr uint64_t Capacity = uint64_t(16) << 30;

  explicit DeviceMemory(Checks Enabled = {}) : Enabled(Enabled) {}
  ~DeviceMemory();

  /// Returns the address of junk-filled, page-aligned memory, or null if there
  /// is no room.
  char *allocate(uint64_t Size, MemoryKind Kind, unsigned Flags = 0,
                 std::string Name = {}, int Device = 0);
  /// Gives host memory a device address, which differs from its own.
  uint64_t map(char *Host, uint64_t Size, unsigned Flags);
  void release(uint64_t Address);
  /// Keeps an allocation's addresses for reallocate(), while the result lives.
  std::shared_ptr<char> retain(char *Start);
  /// Makes a retained device allocation fresh, whether or not it was released.
  void reallocate(char *Start, uint64_t Size, int Device);
  /// Releases all that the program allocated itself on a device.
  void reset(int Device);

  /// The live allocation that holds a device address.
  std::optional<Allocation> find(uint64_t Address) const;
  /// The live registration that overlaps a range of host addresses.
  std::optional<Allocation> findRegistered(uint64_t Host,
                                           uint64_t Size = 1) const;
  /// The allocation, live or freed, that a stray address was probably meant
  /// for.
  std::optional<Allocation> findNearest(uint64_t Address) const;
  uint64_t bytesInUse() const;

private:
  /// What the host sees at an arena's addresses. Unless it is Plain, the bytes
  /// lie in a second range right after the first.
  enum View { Plain, Hidden, Mirrored, ViewCount };

  struct Arena {
    uint64_t End = 0;
    View Seen = Plain;
    /// How many of its allocations are live, or may become so again.
    size_t Users = 0;
  };

  View viewOf(MemoryKind Kind) const;
  uint64_t reserve(uint64_t Size, View Seen);
  bool addArena(uint64_t Length, View Seen);
  void refresh(Allocation &Target);
  void leaveArena(uint64_t Address);
  void unmapIdleArenas(uint64_t BytesKept);
  void fillWithJunk(char *Bytes, uint64_t Size);

  const Checks Enabled;
  mutable std::shared_mutex Lock;
  std::map<uint64_t, Allocation> Allocations;
  /// From host address to device address.
  std::map<uint64_t, uint64_t> Registrations;
  std::deque<uint64_t> RecentlyFreed;
  /// By their first address.
  std::map<uint64_t, Arena> Arenas;
  /// Those with no users, in the order in which they lost the last.
  std::deque<uint64_t> IdleArenas;
  /// For each view, what is left of its last arena.
  std::array<uint64_t, ViewCount> Next = {}, End = {};
  uint64_t Frontier = 0;
  uint64_t InUse = 0;
  int JunkFile = -1;
};

} // namespace wavelift::sim

#endif
