#include "HeldUpdates.h"
#include "Block.h"
#include "Operations/Atomics.h"

using namespace llvm;

namespace wavelift::sim {

const HeldUpdates::Span *HeldUpdates::spanOf(uint64_t RegionAddress) const {
  for (const Span &Each : Spans)
    if (Each.RegionAddress == RegionAddress)
      return &Each;
  return nullptr;
}

bool HeldUpdates::meets(uint64_t RegionAddress, const uint64_t *Addresses,
                        LaneMask Lanes, uint64_t Size) const {
  const Span *Held = spanOf(RegionAddress);
  for (; Held && Lanes; Lanes &= Lanes - 1)
    if (uint64_t At = Addresses[countr_zero(Lanes)];
        At < Held->End && At + Size > Held->First)
      return true;
  return false;
}

void HeldUpdates::add(const Op &Site, const Region &Where,
                      const uint64_t *Addresses, const uint64_t *Operands,
                      LaneMask Lanes) {
  if (!concerns(Where.Address))
    Spans.push_back({Where.Address, UINT64_MAX, 0});
  Span &Held = Spans[spanOf(Where.Address) - Spans.data()];
  uint64_t First = Held.First, Last = 0;
  for (; Lanes; Lanes &= Lanes - 1) {
    const unsigned Lane = countr_zero(Lanes);
    Updates.push_back({Addresses[Lane], Operands[Lane]});
    First = std::min(First, Addresses[Lane]);
    Last = std::max(Last, Addresses[Lane]);
  }
  Held = {Where.Address, First, std::max(Held.End, Last + Site.Immediate)};
  if (empty() || Runs.back().Site != &Site ||
      Runs.back().RegionAddress != Where.Address)
    Runs.push_back({&Site, 0, Where.Address, Where.Bytes, Where.Fresh});
  Runs.back().End = Updates.size();
}

void HeldUpdates::apply() {
  size_t Next = 0;
  for (const Run &Each : Runs) {
    const uint64_t Size = Each.Site->Immediate;
    const bool MayBeFresh = Each.Fresh && !Each.Fresh->isSettled();
    const AtomicUpdate Change(*Each.Site);
    for (; Next < Each.End; ++Next) {
      auto [Address, Operand] = Updates[Next];
      char *Bytes = Each.Bytes + (Address - Each.RegionAddress);
      const uint64_t New = Change(readWord(Bytes, Size), Operand);
      writeWord(Bytes, Size, New);
      if (MayBeFresh && hasJunkByte(New))
        Each.Fresh->noteWritten(Address, Size);
    }
  }
  Updates.clear();
  Runs.clear();
  Spans.clear();
}

} // namespace wavelift::sim
