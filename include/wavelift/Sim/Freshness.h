// Which bytes of an allocation the program has never written, and which it has
// computed from such bytes.
//
// A fresh byte still holds JunkByte. So it is enough to note the writes that
// contain that value, and most cost nothing.

#ifndef WAVELIFT_SIM_FRESHNESS_H
#define WAVELIFT_SIM_FRESHNESS_H

#include "wavelift/Sim/Report.h"
#include <atomic>
#include <memory>
#include <mutex>

namespace wavelift::sim {

/// The read of fresh memory from which a value comes.
using FreshRead = std::shared_ptr<const Report>;

/// Addresses are the device's. Safe to use from several threads.
class Freshness {
public:
  /// The host writes \p IsHostVisible memory unseen. There, only a whole word
  /// of junk counts as fresh, and nothing is noted as derived.
  Freshness(uint64_t Address, uint64_t Size, const char *Bytes,
            bool IsHostVisible);
  ~Freshness();

  /// Whether no access needs to be looked at.
  bool isSettled() const { return IsAllWritten && !hasDerived(); }
  bool hasDerived() const { return HasDerived.load(std::memory_order_relaxed); }

  /// Whether all of the bytes are fresh.
  bool isFresh(uint64_t At, uint64_t Count) const;
  /// Whether some \p Unit of them is.
  bool hasFresh(uint64_t At, uint64_t Count, uint64_t Unit) const;
  /// Null unless one of the bytes is derived.
  FreshRead causeOf(uint64_t At, uint64_t Count) const;

  // Each of these follows the write that it notes.
  void noteWritten(uint64_t At, uint64_t Count);
  void noteDerived(uint64_t At, uint64_t Count, const FreshRead &From);
  void noteCopied(uint64_t At, uint64_t Count, const Freshness &Source,
                  uint64_t From);
  /// Junk has been copied from fresh memory, and is as fresh here.
  void noteFresh(uint64_t At, uint64_t Count);

  const bool IsHostVisible;

private:
  const uint64_t Address, Size;
  const char *const Bytes;
  /// A bit for each byte. Their pages cost nothing until one is set.
  uint64_t *Written, *Derived;
  std::atomic<bool> IsAllWritten = false, HasDerived = false;
  mutable std::mutex Lock;
  FreshRead Cause;
};

} // namespace wavelift::sim

#endif
