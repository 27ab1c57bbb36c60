// The simulated GPU's global memory.
//
// Addresses are never reused and allocations lie far apart, so a stray access
// can be traced to the allocation that it missed or outlived. They come from
// arenas, each of which goes back to the system once all of it is long free.

#ifndef WAVELIFT_SIM_MEMORY_H
#define WAVELIFT_SIM_MEMORY_H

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
  /// Where the bytes are. Only registered memory has them away from Address.
  char *Bytes = nullptr;
  MemoryKind Kind = MemoryKind::Device;
  unsigned Flags = 0;
  bool Freed = false;
  /// A variable's name.
  std::string Name;

  bool contains(uint64_t At) const { return At - Address < Size; }
  char *bytesAt(uint64_t At) const { return Bytes + (At - Address); }
};

/// Safe to use from several threads.
class DeviceMemory {
public:
  static constexpr uint64_t PageSize = 4096;
  static constexpr uint64_t Capacity = uint64_t(16) << 30;

  ~DeviceMemory();

  /// Returns junk-filled, page-aligned memory, or null if there is no room.
  char *allocate(uint64_t Size, MemoryKind Kind, unsigned Flags = 0,
                 std::string Name = {});
  /// Gives host memory a device address, which differs from its own.
  uint64_t map(char *Host, uint64_t Size, unsigned Flags);
  void release(uint64_t Address);
  /// Keeps an allocation's addresses for reallocate(), while the result lives.
  std::shared_ptr<char> retain(char *Bytes);
  /// Makes a retained device allocation fresh, whether or not it was released.
  void reallocate(char *Bytes, uint64_t Size);
  /// Releases all that the program allocated itself.
  void reset();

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
  struct Arena {
    uint64_t End = 0;
    /// How many of its allocations are live, or may become so again.
    size_t Users = 0;
  };

  uint64_t reserve(uint64_t Size);
  bool addArena(uint64_t Length);
  void leaveArena(uint64_t Address);
  void unmapIdleArenas(uint64_t BytesKept);
  void fillWithJunk(char *Bytes, uint64_t Size);

  mutable std::shared_mutex Lock;
  std::map<uint64_t, Allocation> Allocations;
  /// From host address to device address.
  std::map<uint64_t, uint64_t> Registrations;
  std::deque<uint64_t> RecentlyFreed;
  /// By their first address.
  std::map<uint64_t, Arena> Arenas;
  /// Those with no users, in the order in which they lost the last.
  std::deque<uint64_t> IdleArenas;
  uint64_t Next = 0;
  uint64_t End = 0;
  uint64_t InUse = 0;
  int JunkFile = -1;
};

} // namespace wavelift::sim

#endif
