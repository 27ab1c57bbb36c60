// The operations on memory. Each first finds every lane's bytes, then tells
// the checkers, and only then reads or writes.

#include "Atomics.h"
#include "Execute/Block.h"
#include "Lanewise.h"
#include "Operations.h"

using namespace llvm;

namespace wavelift::sim {

WAVELIFT_VECTORIZED static LaneMask
placeInRegion(char **__restrict Bytes, const uint64_t *Addresses,
              uint64_t Aperture, const Region Where, uint64_t Size,
              uint64_t First, uint64_t End) {
  LaneMask Outside = 0;
  uint64_t Base = Where.Address - Aperture, Limit = Where.Size - Size;
  auto Start = reinterpret_cast<uint64_t>(Where.Bytes);
  for (uint64_t Lane = First; Lane < End; ++Lane) {
    uint64_t Offset = Addresses[Lane] - Base;
    Outside |= uint64_t(Offset > Limit) << Lane;
    Bytes[Lane] = reinterpret_cast<char *>(
        Start + Offset + uint64_t(uint32_t(Lane)) * Where.LaneStride);
  }
  return Outside;
}

namespace {
/// The bytes that the lanes of one operation refer to.
class Resolved {
public:
  Resolved(Wave &W, const Op &O, AccessTraits Traits, uint64_t Size)
      : W(W), Event{O, Traits, 0, Size, Bytes} {}

  /// Returns false if the operation must not go ahead.
  bool resolve(Reg Row, LaneMask Lanes);
  void finishWrite() {
    if (Event.Lanes)
      W.Owner.notify(&Checker::wroteShared, W, Event);
  }

  char *Bytes[MaxLanes];

private:
  char *placeStray(unsigned Lane, uint64_t Address);

  Wave &W;
  /// Its lanes are those in shared memory.
  Access Event;
  std::vector<char> Nowhere;
};
} // namespace

/// If no checker objects, does what the hardware would.
char *Resolved::placeStray(unsigned Lane, uint64_t Address) {
  W.Owner.notify(&Checker::strayed, W, Lane, Address, Event.Size, Event.Traits);
  if (W.Status == Wave::State::Faulted)
    return nullptr;
  if ((Address & ApertureMask) == SharedAperture) {
    Nowhere.resize(Event.Size);
    return Nowhere.data();
  }
  const DeviceMemory &Memory = W.Owner.Context.Machine.Memory;
  auto IsMapped = [&](uint64_t At) {
    auto Page = Memory.find(alignDown(At, DeviceMemory::PageSize));
    return Memory.findRegistered(At) ||
           (Page && Page->Kind != MemoryKind::Registered);
  };
  if (IsMapped(Address) && IsMapped(Address + Event.Size - 1))
    return reinterpret_cast<char *>(Address);
  W.fail(W.describe(Lane, "memory-fault",
                    "memory access fault at 0x" + Twine::utohexstr(Address)));
  return nullptr;
}

bool Resolved::resolve(Reg Row, LaneMask Lanes) {
  const uint64_t *Addresses = W.in(Row);
  uint64_t Aperture = Event.Site.Aperture;
  bool SeenByOtherBlocks = false;
  char *Placed[MaxLanes];
  // All lanes are usually in the first one's region, so one pass is enough.
  for (LaneMask Rest = Lanes; Rest;) {
    unsigned Lane = countr_zero(Rest);
    uint64_t Address = Addresses[Lane] + Aperture;
    Region Where = W.Owner.regionAt(W, Address);
    if (!Where.holds(Address, Event.Size)) {
      Bytes[Lane] = placeStray(Lane, Address);
      if (!Bytes[Lane])
        return false;
      Rest &= Rest - 1;
      continue;
    }
    char **Into = Rest == Lanes ? Bytes : Placed;
    LaneMask Inside =
        Rest & ~placeInRegion(Into, Addresses, Aperture, Where, Event.Size,
                              Lane, MaxLanes - countl_zero(Rest));
    for (LaneMask Each = Into == Placed ? Inside : 0; Each; Each &= Each - 1)
      Bytes[countr_zero(Each)] = Placed[countr_zero(Each)];
    if ((Address & ApertureMask) == SharedAperture)
      Event.Lanes |= Inside;
    SeenByOtherBlocks |= Address < SharedAperture;
    Rest &= ~Inside;
  }

  AccessTraits Traits = Event.Traits;
  if (Traits.Atomic || Traits.Volatile) {
    if (SeenByOtherBlocks && !W.takeTurn())
      return false;
    // These are slow, and what a kernel that hangs mostly does.
    W.Owner.Steps += popcount(Lanes);
  }
  W.Owner.Productive |= SeenByOtherBlocks && !Traits.Reads;
  if (Event.Lanes && !Traits.Deferred)
    W.Owner.notify(&Checker::accessingShared, W, Event);
  return true;
}

/// Whole says that the access is a multiple of the size of Part.
template <class Part, bool Whole> static void loadParts(Wave &W, const Op &O) {
  Resolved From(W, O, O.Traits, O.Immediate);
  if (!From.resolve(O.In[0], W.active()))
    return;
  for (size_t Each = 0; Each < O.Out.size(); ++Each) {
    uint64_t *Row = W.out(O.Out[Each]);
    size_t Offset = Each * sizeof(Part);
    size_t Size = std::min(sizeof(Part), O.Immediate - Offset);
    W.forEachActive([&](unsigned Lane) {
      Part Value = 0;
      std::memcpy(&Value, From.Bytes[Lane] + Offset,
                  Whole ? sizeof(Part) : Size);
      Row[Lane] = Value;
    });
  }
}

template <class Part, bool Whole> static void storeParts(Wave &W, const Op &O) {
  Resolved To(W, O, O.Traits, O.Immediate);
  if (!To.resolve(O.In[0], W.active()))
    return;
  for (size_t Each = 1; Each < O.In.size(); ++Each) {
    const uint64_t *Row = W.in(O.In[Each]);
    size_t Offset = (Each - 1) * sizeof(Part);
    size_t Size = std::min(sizeof(Part), O.Immediate - Offset);
    W.forEachActive([&](unsigned Lane) {
      Part Value = Row[Lane];
      std::memcpy(To.Bytes[Lane] + Offset, &Value, Whole ? sizeof(Part) : Size);
    });
  }
  To.finishWrite();
}

static std::pair<Handler, Handler> loadAndStore(unsigned PartBytes) {
  switch (PartBytes) {
  case 1:
    return {loadParts<uint8_t, true>, storeParts<uint8_t, true>};
  case 2:
    return {loadParts<uint16_t, true>, storeParts<uint16_t, true>};
  case 4:
    return {loadParts<uint32_t, true>, storeParts<uint32_t, true>};
  case 8:
    return {loadParts<uint64_t, true>, storeParts<uint64_t, true>};
  default:
    return {loadParts<uint64_t, false>, storeParts<uint64_t, false>};
  }
}

Handler ops::load(unsigned PartBytes) { return loadAndStore(PartBytes).first; }

Handler ops::store(unsigned PartBytes) {
  return loadAndStore(PartBytes).second;
}

/// Only the block that has the turn gets here with global memory, so the host
/// needs no atomic instructions.
template <class Fn> static void update(Wave &W, const Op &O, const Fn &Change) {
  Resolved At(W, O, O.Traits, O.Immediate);
  if (!At.resolve(O.In[0], W.active()))
    return;
  W.forEachActive([&](unsigned Lane) {
    uint64_t Old = 0;
    std::memcpy(&Old, At.Bytes[Lane], O.Immediate);
    uint64_t New = Change(Lane, Old);
    std::memcpy(At.Bytes[Lane], &New, O.Immediate);
    W.out(O.Out[0])[Lane] = Old;
    W.Owner.Productive |= New != Old;
  });
  At.finishWrite();
}

void ops::readModifyWrite(Wave &W, const Op &O) {
  const uint64_t *Operands = W.in(O.In[1]);
  update(W, O, [&](unsigned Lane, uint64_t Old) {
    return applyAtomic(*O.Origin, O.Immediate * 8, Old, Operands[Lane]);
  });
}

void ops::compareExchange(Wave &W, const Op &O) {
  update(W, O, [&](unsigned Lane, uint64_t Old) {
    return Old == W.in(O.In[1])[Lane] ? W.in(O.In[2])[Lane] : Old;
  });
}

void ops::noteRead(Wave &W, const Op &O) {
  Resolved(W, O, O.Traits, O.Immediate).resolve(O.In[0], W.lanesWhere(O.In[1]));
}

/// Calls Visit for each set of lanes that agree on a size other than zero,
/// until it returns false.
template <class Fn> static void forEachSize(Wave &W, Reg Row, const Fn &Visit) {
  const uint64_t *Sizes = W.in(Row);
  for (LaneMask Rest = W.active(); Rest;) {
    uint64_t Size = Sizes[countr_zero(Rest)];
    LaneMask Lanes = 0;
    W.forEachActive(
        [&](unsigned Lane) { Lanes |= LaneMask(Sizes[Lane] == Size) << Lane; });
    if (Size && !Visit(Lanes, Size))
      return;
    Rest &= ~Lanes;
  }
}

void ops::copyBytes(Wave &W, const Op &O) {
  forEachSize(W, O.In[2], [&](LaneMask Lanes, uint64_t Size) {
    Resolved From(W, O, {.Reads = true}, Size);
    Resolved To(W, O, {.Writes = true}, Size);
    if (!From.resolve(O.In[1], Lanes) || !To.resolve(O.In[0], Lanes))
      return false;
    for (; Lanes; Lanes &= Lanes - 1)
      std::memmove(To.Bytes[countr_zero(Lanes)], From.Bytes[countr_zero(Lanes)],
                   Size);
    To.finishWrite();
    return true;
  });
}

void ops::fillBytes(Wave &W, const Op &O) {
  forEachSize(W, O.In[2], [&](LaneMask Lanes, uint64_t Size) {
    Resolved To(W, O, {.Writes = true}, Size);
    if (!To.resolve(O.In[0], Lanes))
      return false;
    for (; Lanes; Lanes &= Lanes - 1)
      std::memset(To.Bytes[countr_zero(Lanes)],
                  int(W.in(O.In[1])[countr_zero(Lanes)]), Size);
    To.finishWrite();
    return true;
  });
}

void ops::fence(Wave &W, const Op &O) {
  if (!O.Immediate || W.takeTurn())
    W.Owner.notify(&Checker::fenced, W);
}

void ops::allocatePrivate(Wave &W, const Op &O) {
  uint64_t Size = 0;
  W.forEachActive(
      [&](unsigned Lane) { Size = std::max(Size, W.in(O.In[0])[Lane]); });
  uint32_t Address = W.Stack.push(Size, O.Immediate, popcount(W.Launched));
  if (!Address)
    return W.fail("stack-overflow", "the thread is out of private memory");
  W.broadcast(O.Out[0], Address);
}

void ops::saveStack(Wave &W, const Op &O) {
  W.broadcast(O.Out[0], W.Stack.depth());
}

void ops::restoreStack(Wave &W, const Op &O) {
  // Lanes that wait elsewhere may still be using the slots.
  if (W.active() == W.Launched)
    W.Stack.popTo(W.uniform(O.In[0]));
}

void ops::allocateHeap(Wave &W, const Op &O) {
  if (!W.takeTurn())
    return;
  DeviceMemory &Memory = W.Owner.Context.Machine.Memory;
  W.forEachActive([&](unsigned Lane) {
    uint64_t Size = W.in(O.In[0])[Lane];
    W.out(O.Out[0])[Lane] = reinterpret_cast<uint64_t>(
        Size ? Memory.allocate(Size, MemoryKind::Heap) : nullptr);
  });
}

void ops::freeHeap(Wave &W, const Op &O) {
  if (!W.takeTurn())
    return;
  DeviceMemory &Memory = W.Owner.Context.Machine.Memory;
  W.forEachActive([&](unsigned Lane) {
    uint64_t Address = W.in(O.In[0])[Lane];
    std::optional<Allocation> Found = Memory.find(Address);
    if (Found && Found->Kind == MemoryKind::Heap && Found->Address == Address)
      Memory.release(Address);
    else if (Address && !(Found && Found->Kind == MemoryKind::Internal))
      W.fail(W.describe(Lane, "bad-free",
                        "0x" + Twine::utohexstr(Address) +
                            " is freed, but is not a live allocation that a "
                            "kernel made"));
  });
  W.Owner.forgetRegions();
}

} // namespace wavelift::sim
