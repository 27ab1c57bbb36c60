// The bytes of global memory that one piece of a stream's work has used.

#ifndef WAVELIFT_SIM_FOOTPRINT_H
#define WAVELIFT_SIM_FOOTPRINT_H

#include "wavelift/Sim/Memory.h"
#include "llvm/ADT/BitVector.h"
#include <array>
#include <map>

namespace wavelift::sim {

struct Op;

enum class Touch {
  /// A read, or a write of the value that is already there. Neither minds any
  /// other use but a change.
  Keep,
  Change,
  /// A change that does not mind others of its kind.
  AtomicChange
};

inline bool conflict(Touch A, Touch B) { return A != B || A == Touch::Change; }

/// A set of the bytes of one page.
class PageBytes {
public:
  void add(unsigned First, unsigned Count) {
    if (Bits.empty() || Count == DeviceMemory::PageSize)
      prepareFor(Count);
    if (!IsWhole)
      Bits.set(First, First + Count);
  }
  void add(const PageBytes &More);
  bool has(unsigned Offset) const { return IsWhole || Bits.test(Offset); }
  bool meets(const PageBytes &Other) const;
  bool covers(const PageBytes &Other) const;
  /// Gives up the bits if all are set.
  void shrink();
  bool isWhole() const { return IsWhole; }

private:
  void prepareFor(unsigned Count);

  llvm::BitVector Bits;
  bool IsWhole = false;
};

class Footprint {
public:
  struct Part {
    PageBytes Bytes;
    /// One of a kernel's instructions that made this use of the page.
    const Op *Site = nullptr;
  };

  void add(uint64_t Address, uint64_t Size, Touch How,
           const Op *Site = nullptr);
  void add(Footprint &&More);

  /// By the page's address.
  std::map<std::pair<uint64_t, Touch>, Part> Parts;
  /// Whether a kernel may have told others that its results are ready, by a
  /// fence or a flag, and whether one may have waited to be told.
  bool Signals = false, Polls = false;

private:
  /// A block works on a few pages for each of its rows.
  std::array<decltype(Parts)::value_type *, 256> Recent = {};
};

std::string placeOfAccess(const Op &Site);

} // namespace wavelift::sim

#endif
