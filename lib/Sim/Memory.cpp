#include "wavelift/Sim/Memory.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <cstring>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace wavelift::sim {

/// Asking for a fixed address makes pointers the same in every run.
static constexpr uint64_t FirstArena = 0x2000'0000'0000;
static constexpr uint64_t ArenaSize = uint64_t(4) << 30;
static constexpr uint64_t JunkFileSize = 16 << 20;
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
  if (Size >= JunkFileSize && JunkFile < 0) {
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

uint64_t DeviceMemory::reserve(uint64_t Size) {
  uint64_t Needed = alignTo(Size, PageSize) + 2 * marginOf(Size);
  if (End - Next < Needed) {
    uint64_t Length = std::max(Needed, ArenaSize);
    void *Arena = mmap(reinterpret_cast<void *>(End ? End : FirstArena), Length,
                       PROT_READ | PROT_WRITE, Reserving, -1, 0);
    if (Arena == MAP_FAILED)
      return 0;
    Next = reinterpret_cast<uint64_t>(Arena);
    End = Next + Length;
  }
  return std::exchange(Next, Next + Needed) + marginOf(Size);
}

char *DeviceMemory::allocate(uint64_t Size, MemoryKind Kind, unsigned Flags,
                             std::string Name) {
  std::unique_lock Guard(Lock);
  uint64_t Address = Size <= Capacity - InUse ? reserve(Size) : 0;
  if (!Address)
    return nullptr;
  auto *Bytes = reinterpret_cast<char *>(Address);
  Allocations[Address] = {Address, Size,  Bytes,          Kind,
                          Flags,   false, std::move(Name)};
  if (countsAsUsed(Kind))
    InUse += Size;
  if (Kind != MemoryKind::Internal)
    fillWithJunk(Bytes, Size);
  return Bytes;
}

uint64_t DeviceMemory::map(char *Host, uint64_t Size, unsigned Flags) {
  std::unique_lock Guard(Lock);
  uint64_t Address = reserve(Size + PageSize);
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
  if (countsAsUsed(Gone.Kind))
    InUse -= Gone.Size;
  if (Gone.Kind == MemoryKind::Registered)
    Registrations.erase(reinterpret_cast<uint64_t>(Gone.Bytes));
  else
    discard(Gone.Bytes, alignTo(Gone.Size, PageSize));
  RecentlyFreed.push_back(Address);
  if (RecentlyFreed.size() > FreesRemembered) {
    auto Oldest = Allocations.find(RecentlyFreed.front());
    if (Oldest != Allocations.end() && Oldest->second.Freed)
      Allocations.erase(Oldest);
    RecentlyFreed.pop_front();
  }
}

void DeviceMemory::reallocate(char *Bytes, uint64_t Size) {
  std::unique_lock Guard(Lock);
  auto Address = reinterpret_cast<uint64_t>(Bytes);
  Allocation &Again = Allocations[Address];
  if (Again.Freed || !Again.Bytes)
    InUse += Size;
  Again = {Address, Size, Bytes};
  fillWithJunk(Bytes, Size);
}

void DeviceMemory::reset() {
  std::vector<uint64_t> Owned;
  {
    std::shared_lock Guard(Lock);
    for (const auto &[Address, Each] : Allocations)
      if (Each.Name.empty() && Each.Kind != MemoryKind::Internal)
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
