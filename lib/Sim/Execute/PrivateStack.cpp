#include "PrivateStack.h"
#include "wavelift/Sim/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

static constexpr uint64_t MaxPrivateBytes = 1 << 20;
/// Keeps a small overrun from landing in the next private variable.
static constexpr uint32_t PrivateMargin = 64;

uint32_t PrivateStack::push(uint64_t Size, uint64_t Alignment, unsigned Lanes) {
  uint64_t Top = Slots.empty() ? 0 : Slots.back().Address + Slots.back().Size;
  uint64_t Address = alignTo(Top + PrivateMargin, Alignment);
  if (Size > MaxPrivateBytes || Address + Size > MaxPrivateBytes)
    return 0;
  if (Address + Size > Stride) {
    // The odd cache line keeps the lanes from competing for one cache set.
    uint32_t Wider = PowerOf2Ceil(Address + Size) + 64;
    std::vector<char> Grown(size_t(Wider) * Lanes);
    for (size_t Lane = 0; Lane < Lanes; ++Lane)
      std::copy_n(bytes() + Lane * Stride, Top, Grown.data() + Lane * Wider);
    Bytes = std::move(Grown);
    Stride = Wider;
  }
  for (size_t Lane = 0; Lane < Lanes; ++Lane)
    std::memset(bytes() + Lane * Stride + Address, JunkByte, Size);
  Slots.push_back({uint32_t(Address), uint32_t(Size)});
  return Address;
}

const PrivateStack::Slot *PrivateStack::slotAt(uint32_t Address) const {
  const Slot *After = partition_point(
      Slots, [&](const Slot &Each) { return Each.Address <= Address; });
  return After == Slots.begin() ? nullptr : After - 1;
}

} // namespace wavelift::sim
