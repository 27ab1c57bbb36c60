#include "wavelift/Sim/Memory.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <cstring>
#include <mutex>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace wavelift::sim {

/// Asking for a fixed address makes pointers the same in every run.
static constexpr uint64_t FirstArena = 0x2000'0000'0000;
static constexpr uint64_t ArenaSize = 128 << 20;
/// The host may go on touching memory that it has just freed.
static constexpr uint64_t IdleBytesKept = 512 << 20;
static constexpr uint64_t JunkFileSize = 16 << 20;
static constexpr uint64_t MostMirroredJunk = 64 << 20;
static constexpr int Reserving = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
static constexpr size_t FreesRemembered = 1 << 16;

/// The unused space on each side of an allocation.
static uint64_t marginOf(uint64_t Size) {
  return alignTo(std::max<uint64_t>(Size, 1 << 17), DeviceMemory::PageSize);
}

static bool countsAsUsed(MemoryKind Kind) {
  return Kind == MemoryKind::Device || Kind == MemoryKind::Managed ||
         Kind == MemoryKind::Heap;
}

/// Large allocations get private mappings of one file of junk, so that only the
/// pages that a program writes take time and memory.
void DeviceMemory::fillWithJunk(char *Bytes, uint64_t Size) {
  // Writing past `ulimit -f` would end the program.
  if (rlimit Limit{}; Size >= JunkFileSize && JunkFile < 0 &&
                      getrlimit(RLIMIT_FSIZE, &Limit) == 0 &&
                      Limit.rlim_cur >= JunkFileSize) {
    JunkFile = memfd_create("junk", MFD_CLOEXEC);
    std::vector<char> Junk(JunkFileSize, char(JunkByte));
    if (JunkFile >= 0 &&
        write(JunkFile, Junk.data(), Junk.size()) != ssize_t(Junk.size()))
      close(std::exchange(JunkFile, -1));
  }
  for (; Size >= JunkFileSize; Bytes += JunkFileSize, Size -= JunkFileSize)
    if (JunkFile < 0 || mmap(Bytes, JunkFileSize, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, JunkFile,
                             0) == MAP_FAILED)
      break;
  std::memset(Bytes, JunkByte, Size);
}

/// Gives the pages back, and leaves the addresses reserved.
static void discard(char *Bytes, uint64_t Size) {
  if (Size < JunkFileSize || mmap(Bytes, Size, PROT_READ | PROT_WRITE,
                                  Reserving | MAP_FIXED, -1, 0) == MAP_FAILED)
    madvise(Bytes, Size, MADV_DONTNEED);
}

DeviceMemory::~DeviceMemory() {
  if (JunkFile >= 0)
    close(JunkFile);
}

void DeviceMemory::unmapIdleArenas(uint64_t BytesKept) {
  uint64_t Idle = 0;
  for (uint64_t First : IdleArenas)
    Idle += Arenas[First].End - First;
  for (; Idle > BytesKept; IdleArenas.pop_front()) {
    uint64_t First = IdleArenas.front();
    View Seen = Arenas[First].Seen;
    uint64_t Length = Arenas.extract(First).mapped().End - First;
    munmap(reinterpret_cast<void *>(First),
           Seen == Plain ? Length : 2 * Length);
    Idle -= Length;
    if (First + Length == End[Seen])
      Next[Seen] = End[Seen];
  }
}

DeviceMemory::View DeviceMemory::viewOf(MemoryKind Kind) const {
  if (Kind == MemoryKind::Pinned || Kind == MemoryKind::Managed)
    return Enabled.Streams ? Mirrored : Plain;
  return Enabled.Memory &&
                 (Kind == MemoryKind::Device || Kind == MemoryKind::Variable)
             ? Hidden
             : Plain;
}

bool DeviceMemory::addArena(uint64_t Length, View Seen) {
  uint64_t Whole = Seen == Plain ? Length : 2 * Length;
  auto *Place = static_cast<char *>(
      mmap(reinterpret_cast<void *>(Frontier ? Frontier : FirstArena), Whole,
           PROT_READ | PROT_WRITE, Reserving, -1, 0));
  if (Place == MAP_FAILED)
    return false;
  constexpr int Sharing =
      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if ((Seen == Hidden && mprotect(Place, Length, PROT_NONE) != 0) ||
      (Seen == Mirrored &&
       (mmap(Place, Length, PROT_READ | PROT_WRITE, Sharing, -1, 0) ==
            MAP_FAILED ||
        mremap(Place, 0, Length, MREMAP_MAYMOVE | MREMAP_FIXED,
               Place + Length) == MAP_FAILED))) {
    munmap(Place, Whole);
    return false;
  }
  auto First = Next[Seen] = reinterpret_cast<uint64_t>(Place);
  End[Seen] = First + Length;
  Frontier = First + Whole;
  Arenas[First] = {End[Seen], Seen};
  // When the fresh addresses run out, the system hands out old ones.
  Allocations.erase(Allocations.lower_bound(First),
                    Allocations.lower_bound(Frontier));
  return true;
}

void DeviceMemory::leaveArena(uint64_t Address) {
  auto &[First, Left] = *std::prev(Arenas.upper_bound(Address));
  if (--Left.Users > 0)
    return;
  IdleArenas.push_back(First);
  unmapIdleArenas(IdleBytesKept);
}

uint64_t DeviceMemory::reserve(uint64_t Size, View Seen) {
  uint64_t Needed = alignTo(Size, PageSize) + 2 * marginOf(Size);
  if (uint64_t Length = std::max(Needed, ArenaSize);
      End[Seen] - Next[Seen] < Needed && !addArena(Length, Seen)) {
    unmapIdleArenas(0);
    if (!addArena(Length, Seen))
      return 0;
  }
  if (auto &[First, Current] = *std::prev(Arenas.upper_bound(Next[Seen]));
      Current.Users++ == 0)
    llvm::erase(IdleArenas, First);
  return std::exchange(Next[Seen], Next[Seen] + Needed) + marginOf(Size);
}

void DeviceMemory::refresh(Allocation &Target) {
  const auto &[First, Home] = *std::prev(Arenas.upper_bound(Target.Address));
  Target.Bytes = reinterpret_cast<char *>(
      Target.Address + (Home.Seen == Plain ? 0 : Home.End - First));
  // Pages that both sides see cannot come from the file of junk.
  if (Home.Seen == Mirrored)
    std::memset(Target.Bytes, JunkByte,
                std::min(Target.Size, MostMirroredJunk));
  else if (Target.Kind != MemoryKind::Internal)
    fillWithJunk(Target.Bytes, Target.Size);
  if (Enabled.Fresh && Target.Name.empty() &&
      (Target.Kind == MemoryKind::Device || Target.Kind == MemoryKind::Managed))
    Target.Fresh = std::make_shared<Freshness>(
        Target.Address, Target.Size, Target.Bytes, Target.isHostVisible());
}

char *DeviceMemory::allocate(uint64_t Size, MemoryKind Kind, unsigned Flags,
                             std::string Name, int Device) {
  std::unique_lock Guard(Lock);
  uint64_t Address = Size <= Capacity - InUse ? reserve(Size, viewOf(Kind)) : 0;
  if (!Address)
    return nullptr;
  refresh(Allocations[Address] = {Address, Size, nullptr, Kind, Flags, false,
                                  std::move(Name), Device});
  if (countsAsUsed(Kind))
    InUse += Size;
  return reinterpret_cast<char *>(Address);
}

uint64_t DeviceMemory::map(char *Host, uint64_t Size, unsigned Flags) {
  std::unique_lock Guard(Lock);
  uint64_t Address = reserve(Size + PageSize, Plain);
  if (!Address)
    return 0;
  // Both views must have the same alignment.
  Address += reinterpret_cast<uint64_t>(Host) % PageSize;
  Allocations[Address] = {Address, Size, Host, MemoryKind::Registered, Flags};
  Registrations[reinterpret_cast<uint64_t>(Host)] = Address;
  return Address;
}

void DeviceMemory::release(uint64_t Address) {
  std::unique_lock Guard(Lock);
  auto Found = Allocations.find(Address);
  if (Found == Allocations.end() || Found->second.Freed)
    return;
  Allocation &Gone = Found->second;
  Gone.Freed = true;
  Gone.Fresh = nullptr;
  if (countsAsUsed(Gone.Kind))
    InUse -= Gone.Size;
  if (Gone.Kind == MemoryKind::Registered)
    Registrations.erase(reinterpret_cast<uint64_t>(Gone.Bytes));
  else if (viewOf(Gone.Kind) == Mirrored)
    madvise(Gone.Bytes, alignTo(Gone.Size, PageSize), MADV_REMOVE);
  else
    discard(Gone.Bytes, alignTo(Gone.Size, PageSize));
  leaveArena(Address);
  RecentlyFreed.push_back(Address);
  if (RecentlyFreed.size() > FreesRemembered) {
    auto Oldest = Allocations.find(RecentlyFreed.front());
    if (Oldest != Allocations.end() && Oldest->second.Freed)
      Allocations.erase(Oldest);
    RecentlyFreed.pop_front();
  }
}

std::shared_ptr<char> DeviceMemory::retain(char *Start) {
  std::unique_lock Guard(Lock);
  auto Address = reinterpret_cast<uint64_t>(Start);
  ++std::prev(Arenas.upper_bound(Address))->second.Users;
  return {Start, [this, Address](char *) {
            std::unique_lock Guard(Lock);
            leaveArena(Address);
          }};
}

void DeviceMemory::reallocate(char *Start, uint64_t Size, int Device) {
  std::unique_lock Guard(Lock);
  auto Address = reinterpret_cast<uint64_t>(Start);
  Allocation &Again = Allocations[Address];
  if (Again.Freed || !Again.Bytes) {
    InUse += Size;
    ++std::prev(Arenas.upper_bound(Address))->second.Users;
  }
  refresh(Again = {.Address = Address, .Size = Size, .Device = Device});
}

void DeviceMemory::reset(int Device) {
  std::vector<uint64_t> Owned;
  {
    std::shared_lock Guard(Lock);
    for (const auto &[Address, Each] : Allocations)
      if (Each.Name.empty() && Each.Kind != MemoryKind::Internal &&
          Each.Device == Device)
        Owned.push_back(Address);
  }
  for (uint64_t Address : Owned)
    release(Address);
}

std::optional<Allocation> DeviceMemory::find(uint64_t Address) const {
  std::shared_lock Guard(Lock);
  auto After = Allocations.upper_bound(Address);
  if (After == Allocations.begin())
    return std::nullopt;
  const Allocation &Found = std::prev(After)->second;
  if (Found.Freed || !Found.contains(Address))
    return std::nullopt;
  return Found;
}

std::optional<Allocation> DeviceMemory::findRegistered(uint64_t Host,
                                                       uint64_t Size) const {
  std::shared_lock Guard(Lock);
  auto After = Registrations.lower_bound(Host + Size);
  if (After == Registrations.begin())
    return std::nullopt;
  auto [Start, Address] = *std::prev(After);
  const Allocation &Found = Allocations.at(Address);
  if (Start + Found.Size <= Host)
    return std::nullopt;
  return Found;
}

std::optional<Allocation> DeviceMemory::findNearest(uint64_t Address) const {
  std::shared_lock Guard(Lock);
  auto IsNear = [&](const Allocation &Each) {
    uint64_t Margin = marginOf(Each.Size);
    return Address - (Each.Address - Margin) < Each.Size + 2 * Margin;
  };
  auto After = Allocations.upper_bound(Address);
  if (After != Allocations.begin() && IsNear(std::prev(After)->second))
    return std::prev(After)->second;
  if (After != Allocations.end() && IsNear(After->second))
    return After->second;
  return std::nullopt;
}

uint64_t DeviceMemory::bytesInUse() const {
  std::shared_lock Guard(Lock);
  return InUse;
}

} // namespace wavelift::sim
