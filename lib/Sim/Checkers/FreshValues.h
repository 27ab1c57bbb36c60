// Follows the values that a wavefront reads from fresh memory, to see whether a
// result depends on them.
//
// To read or copy such a value is no fault. To branch on it, to use it as an
// address or to hand the host something computed from it is one. A wavefront
// pays for this only from its first such read on.

#ifndef WAVELIFT_LIB_SIM_CHECKERS_FRESHVALUES_H
#define WAVELIFT_LIB_SIM_CHECKERS_FRESHVALUES_H

#include "Code.h"
#include "wavelift/Sim/Freshness.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace wavelift::sim {

/// The lanes in which a value comes from fresh memory.
struct Taint {
  LaneMask Lanes = 0;
  /// Those in which it is more than a copy.
  LaneMask Computed = 0;
  FreshRead Cause;

  void add(const Taint &More, LaneMask Where);
};

/// What the wavefronts of a block have in common.
struct BlockTaints {
  struct Stored {
    /// For lane 0.
    Taint Value;
    /// Its first bytes. If they differ, something else has overwritten it.
    uint64_t Bits;
  };
  /// In shared and private memory, by where the value starts.
  llvm::DenseMap<const char *, Stored> Local;
  llvm::DenseMap<const Op *, FreshRead> Causes;
  /// Unlike the others, this outlasts the block.
  llvm::DenseSet<std::pair<const Op *, uint64_t>> Reported;
};

/// The place of each lane of an access.
struct Places {
  const uint64_t *Addresses;
  uint64_t Aperture;
  char *const *Bytes;
  uint64_t Size;
  LaneMask Lanes;
};

class FreshValues {
public:
  bool isFollowing() const { return !Rows.empty(); }
  void clear() { Rows.clear(); }
  /// Runs an operation, and passes its operands' taints on to its results.
  void follow(Wave &W, const Op &O);

  Taint inRow(const Wave &W, Reg Row) const;
  void setRow(const Wave &W, Reg Row, const Taint &Value);
  /// Of the bytes at \p Offset from each place.
  static Taint inMemory(Wave &W, const Op &O, const Places &At,
                        uint64_t Offset = 0);
  /// Follows the write.
  static void setMemory(Wave &W, const Op &O, const Places &At,
                        const Taint &Value, uint64_t Offset = 0);

private:
  Taint resultOf(const Wave &W, const Op &O, llvm::ArrayRef<Taint> In) const;

  /// By Wave::rowNumber.
  llvm::DenseMap<size_t, Taint> Rows;
};

} // namespace wavelift::sim

#endif
