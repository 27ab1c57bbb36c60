#include "wavelift/Sim/Footprint.h"

using namespace llvm;

namespace wavelift::sim {

static constexpr uint64_t PageSize = DeviceMemory::PageSize;

void PageBytes::prepareFor(unsigned Count) {
  IsWhole |= Count == PageSize;
  if (!IsWhole)
    Bits.resize(PageSize);
}

void PageBytes::add(const PageBytes &More) {
  IsWhole |= More.IsWhole;
  Bits |= More.Bits;
}

bool PageBytes::meets(const PageBytes &Other) const {
  return IsWhole || Other.IsWhole || Bits.anyCommon(Other.Bits);
}

bool PageBytes::covers(const PageBytes &Other) const {
  return IsWhole || (!Other.IsWhole && !Other.Bits.test(Bits));
}

void PageBytes::shrink() {
  IsWhole = IsWhole || Bits.all();
  if (IsWhole)
    Bits = BitVector();
}

/// The choice does not depend on which thread ran which block.
static const Op *earlierOf(const Op *A, const Op *B) {
  return A && B ? std::min(A, B) : A ? A : B;
}

void Footprint::add(uint64_t Address, uint64_t Size, Touch How,
                    const Op *Site) {
  while (Size) {
    uint64_t Offset = Address % PageSize,
             Count = std::min(Size, PageSize - Offset);
    std::pair Key(Address - Offset, How);
    // The top bits of this product spread the rows of any pitch.
    auto *&Slot =
        Recent[(Address / PageSize * 3 + unsigned(How)) * 0x9e3779b97f4a7c15 >>
               56];
    if (!Slot || Slot->first != Key)
      Slot = &*Parts.try_emplace(Key).first;
    Slot->second.Bytes.add(Offset, Count);
    Slot->second.Site = earlierOf(Slot->second.Site, Site);
    Address += Count;
    Size -= Count;
  }
}

void Footprint::add(Footprint &&More) {
  Parts.merge(More.Parts);
  More.Recent = {};
  for (auto &[Key, Theirs] : More.Parts) {
    Part &Own = Parts[Key];
    Own.Bytes.add(Theirs.Bytes);
    Own.Site = earlierOf(Own.Site, Theirs.Site);
  }
  Signals |= More.Signals;
  Polls |= More.Polls;
}

} // namespace wavelift::sim
