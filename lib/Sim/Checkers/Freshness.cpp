#include "wavelift/Sim/Freshness.h"
#include "wavelift/Sim/Memory.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

/// Whether \p Test holds for one of the words of a range of bits, which it gets
/// with the mask of the range.
template <class Fn>
static bool anyWord(uint64_t *Bits, uint64_t First, uint64_t Count, Fn Test) {
  while (Count) {
    uint64_t Taken = std::min(Count, 64 - First % 64);
    if (Test(std::atomic_ref(Bits[First / 64]),
             maskTrailingOnes<uint64_t>(Taken) << First % 64))
      return true;
    First += Taken;
    Count -= Taken;
  }
  return false;
}

static bool anyBit(uint64_t *Bits, uint64_t First, uint64_t Count) {
  return anyWord(Bits, First, Count,
                 [](auto Word, uint64_t Mask) { return (Word & Mask) != 0; });
}

static void setBits(uint64_t *Bits, uint64_t First, uint64_t Count, bool To) {
  anyWord(Bits, First, Count, [&](auto Word, uint64_t Mask) {
    if ((Word & Mask) != (To ? Mask : 0))
      To ? Word |= Mask : Word &= ~Mask;
    return false;
  });
}

Freshness::Freshness(uint64_t Address, uint64_t Size, const char *Bytes,
                     bool IsHostVisible)
    : IsHostVisible(IsHostVisible), Address(Address), Size(Size), Bytes(Bytes) {
  uint64_t Words = divideCeil(Size, 64);
  Written = static_cast<uint64_t *>(std::calloc(2 * Words, sizeof(uint64_t)));
  Derived = Written ? Written + Words : nullptr;
  IsAllWritten = !Written;
}

Freshness::~Freshness() { std::free(Written); }

bool Freshness::isFresh(uint64_t At, uint64_t Count) const {
  StringRef Held(Bytes + (At - Address), Count);
  return !IsAllWritten && (!IsHostVisible || Count >= 4) &&
         Held.find_first_not_of(char(JunkByte)) == StringRef::npos &&
         !anyBit(Written, At - Address, Count);
}

bool Freshness::hasFresh(uint64_t At, uint64_t Count, uint64_t Unit) const {
  StringRef Held(Bytes + (At - Address),
                 IsAllWritten ? 0 : Count / Unit * Unit);
  for (size_t Next = 0;
       (Next = Held.find(char(JunkByte), Next)) != StringRef::npos;
       Next += Unit)
    if (Next -= Next % Unit; isFresh(At + Next, Unit))
      return true;
  return false;
}

FreshRead Freshness::causeOf(uint64_t At, uint64_t Count) const {
  if (!hasDerived() || !anyBit(Derived, At - Address, Count))
    return nullptr;
  std::scoped_lock Guard(Lock);
  return Cause;
}

void Freshness::noteWritten(uint64_t At, uint64_t Count) {
  if (hasDerived())
    setBits(Derived, At - Address, Count, false);
  if (Count == Size) {
    std::scoped_lock Guard(Lock);
    HasDerived = false;
    IsAllWritten = true;
    Cause = nullptr;
  }
  if (!IsAllWritten && std::memchr(Bytes + (At - Address), JunkByte, Count))
    setBits(Written, At - Address, Count, true);
}

void Freshness::noteDerived(uint64_t At, uint64_t Count,
                            const FreshRead &From) {
  if (!Written || IsHostVisible)
    return;
  setBits(Derived, At - Address, Count, true);
  auto OrderOf = [](const Report &Read) {
    return std::tie(Read.Block.Z, Read.Block.Y, Read.Block.X);
  };
  // The choice does not depend on the order in which blocks ran.
  std::scoped_lock Guard(Lock);
  if (!Cause || OrderOf(*From) < OrderOf(*Cause))
    Cause = From;
  HasDerived = true;
}

void Freshness::noteFresh(uint64_t At, uint64_t Count) {
  if (!Written)
    return;
  setBits(Written, At - Address, Count, false);
  setBits(Derived, At - Address, Count, false);
}

void Freshness::noteCopied(uint64_t At, uint64_t Count, const Freshness &Source,
                           uint64_t From) {
  constexpr uint64_t Unit = 4;
  FreshRead Inherited = Source.causeOf(From, Count);
  if (!Inherited && !Source.hasFresh(From, Count, Unit))
    return noteWritten(At, Count);
  if (!Inherited && Source.isFresh(From, Count))
    return noteFresh(At, Count);
  auto HasGap = [](auto Word, uint64_t Mask) { return (Word & Mask) != Mask; };
  if (Count <= Unit ||
      (Inherited &&
       !anyWord(Source.Derived, From - Source.Address, Count, HasGap)))
    return noteDerived(At, Count, Inherited);
  uint64_t Half = alignTo(Count / 2, Unit);
  noteCopied(At, Half, Source, From);
  noteCopied(At + Half, Count - Half, Source, From + Half);
}

} // namespace wavelift::sim
