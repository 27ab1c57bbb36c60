// The operations on memory. Each first finds every lane's bytes, then tells
// the checkers, and only then reads or writes.

#include "Atomics.h"
#include "Execute/Block.h"
#include "Execute/FootprintRun.h"
#include "Lanewise.h"
#include "Operations.h"
#include "llvm/IR/Instructions.h"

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
  void finishWrite();

  /// Whether a value there may come from fresh memory, or one that is written
  /// there must be noted.
  bool concernsFreshMemory() const {
    return IsUnsettled || W.Fresh.isFollowing() ||
           !W.Owner.Taints.Local.empty();
  }
  /// The places of the lanes that the check of fresh memory has to look at.
  Places placesOf(uint64_t Size, LaneMask WithJunk = ~LaneMask(0)) const {
    bool Any =
        HasDerived || W.Fresh.isFollowing() || !W.Owner.Taints.Local.empty();
    return {Addresses, Event.Site.Aperture, Bytes, Size,
            Any ? All : All & WithJunk};
  }

  char *Bytes[MaxLanes];
  /// Whether it is an update that has been put off until the block's turn.
  bool IsHeld = false;

private:
  bool hold(const Region &Where);
  char *placeStray(unsigned Lane, uint64_t Address);
  void watch();
  template <class Fn> void addToFootprint(const Fn &TouchOf);

  Wave &W;
  /// Its lanes are those in shared memory.
  Access Event;
  std::vector<char> Nowhere;
  const uint64_t *Addresses = nullptr;
  LaneMask All = 0, Watched = 0;
  bool IsUnsettled = false, HasDerived = false;
  /// What the watched lanes are about to overwrite.
  SmallVector<char, MaxLanes * 16> Before;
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
  auto MappingOf = [&](uint64_t At) -> char * {
    auto Page = Memory.find(alignDown(At, DeviceMemory::PageSize));
    if (Page && Page->Kind != MemoryKind::Registered)
      return Page->bytesAt(At);
    return Memory.findRegistered(At) ? reinterpret_cast<char *>(At) : nullptr;
  };
  if (char *Start = MappingOf(Address);
      Start && MappingOf(Address + Event.Size - 1))
    return Start;
  W.fail(W.describe(Lane, "memory-fault",
                    "memory access fault at 0x" + Twine::utohexstr(Address)));
  return nullptr;
}

template <class Fn> void Resolved::addToFootprint(const Fn &TouchOf) {
  FootprintRun Used(*W.Owner.Used, Event.Site, Event.Size);
  for (LaneMask Rest = Watched; Rest; Rest &= Rest - 1)
    Used.add(Addresses[countr_zero(Rest)], TouchOf(countr_zero(Rest)));
}

void Resolved::watch() {
  AccessTraits Traits = Event.Traits;
  Footprint &Used = *W.Owner.Used;
  Used.Polls |= Traits.Reads && (Traits.Atomic || Traits.Volatile);
  // Such accesses are meant to overlap with others.
  if (Traits.Volatile || Traits.IsSystemWide ||
      (Traits.Atomic && Traits.Reads != Traits.Writes)) {
    Used.Signals |= Traits.Writes;
    Watched = 0;
    return;
  }
  if (!Traits.Writes)
    return addToFootprint([](unsigned) { return Touch::Keep; });
  Before.resize_for_overwrite(MaxLanes * Event.Size);
  for (LaneMask Rest = Watched; Rest; Rest &= Rest - 1)
    std::memcpy(&Before[countr_zero(Rest) * Event.Size],
                Bytes[countr_zero(Rest)], Event.Size);
}

void Resolved::finishWrite() {
  if (Event.Lanes)
    W.Owner.notify(&Checker::wroteShared, W, Event);
  if (Watched)
    addToFootprint([&](unsigned Lane) {
      if (Event.Traits.Atomic)
        return Touch::AtomicChange;
      return std::memcmp(&Before[Lane * Event.Size], Bytes[Lane], Event.Size) !=
                     0
                 ? Touch::Change
                 : Touch::Keep;
    });
}

/// For an update whose lanes all lie in this region of global memory.
bool Resolved::hold(const Region &Where) {
  Block &Owner = W.Owner;
  if (Owner.HasTurn || Owner.Held.isFull() || W.Fresh.isFollowing() ||
      HasDerived)
    return false;
  for (LaneMask Rest = IsUnsettled ? All : 0; Rest; Rest &= Rest - 1)
    if (unsigned Lane = countr_zero(Rest);
        *Bytes[Lane] == char(JunkByte) &&
        Where.Fresh->isFresh(Addresses[Lane], Event.Size))
      return false;
  if (!Owner.Held.concerns(Where.Address))
    Owner.closeWindows();
  Owner.Held.add(Event.Site, Where, Addresses, W.in(Event.Site.In[1]), All);
  return true;
}

bool Resolved::resolve(Reg Row, LaneMask Lanes) {
  Addresses = W.in(Row);
  All = Lanes;
  uint64_t Aperture = Event.Site.Aperture;
  AccessTraits Traits = Event.Traits;
  bool SeenByOtherBlocks = false, MeetsHeld = false;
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
    Watched |= Where.IsWatched ? Inside : 0;
    IsUnsettled |= Where.Fresh && !Where.Fresh->isSettled();
    HasDerived |= Where.Fresh && Where.Fresh->hasDerived();
    if (Traits.IsUnread)
      IsHeld = SeenByOtherBlocks && Inside == Lanes && hold(Where);
    else if (!W.Owner.Held.empty())
      MeetsHeld |=
          W.Owner.Held.meets(Where.Address, Addresses, Inside, Event.Size);
    Rest &= ~Inside;
  }

  if (Traits.Atomic || Traits.Volatile) {
    if (SeenByOtherBlocks && !IsHeld &&
        !(Traits.IsUnread ? W.awaitTurn() : W.takeTurn()))
      return false;
    // These are slow, and what a kernel that hangs mostly does.
    W.Owner.Steps += popcount(Lanes);
  } else if (MeetsHeld && !W.awaitTurn()) {
    return false;
  }
  W.Owner.Productive |= SeenByOtherBlocks && !Traits.Reads;
  if (Event.Lanes && !Traits.Deferred)
    W.Owner.notify(&Checker::accessingShared, W, Event);
  if (Watched)
    watch();
  return true;
}

/// The lanes whose value has the byte with which fresh memory is filled.
WAVELIFT_VECTORIZED static LaneMask lanesWithJunk(const uint64_t *Row,
                                                  uint64_t End) {
  LaneMask Lanes = 0;
  for (uint64_t Lane = 0; Lane < End; ++Lane)
    Lanes |= uint64_t(hasJunkByte(Row[Lane])) << Lane;
  return Lanes;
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
    if (!From.concernsFreshMemory())
      continue;
    if (Places At = From.placesOf(Size, lanesWithJunk(Row, W.endLane()));
        At.Lanes)
      W.Fresh.setRow(W, O.Out[Each], FreshValues::inMemory(W, O, At, Offset));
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
    if (To.concernsFreshMemory())
      FreshValues::setMemory(W, O,
                             To.placesOf(Size, lanesWithJunk(Row, W.endLane())),
                             W.Fresh.inRow(W, O.In[Each]), Offset);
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
  if (At.IsHeld)
    return At.finishWrite();
  Taint Read, Written;
  if (At.concernsFreshMemory()) {
    Read = FreshValues::inMemory(W, O, At.placesOf(O.Immediate));
    Written = W.Fresh.inRow(W, O.In.back());
    const auto *Update = dyn_cast<AtomicRMWInst>(O.Origin);
    if (!Update || Update->getOperation() != AtomicRMWInst::Xchg) {
      Written.add(Read, W.active());
      Written.Computed = Written.Lanes;
    }
  }
  W.forEachActive([&](unsigned Lane) {
    uint64_t Old = readWord(At.Bytes[Lane], O.Immediate);
    uint64_t New = Change(Lane, Old);
    writeWord(At.Bytes[Lane], O.Immediate, New);
    W.out(O.Out[0])[Lane] = Old;
    W.Owner.Productive |= New != Old;
  });
  At.finishWrite();
  if (!At.concernsFreshMemory())
    return;
  // Lanes often share a place, so the tainted ones have the last word.
  Places Where = At.placesOf(O.Immediate);
  for (LaneMask Lanes : {Where.Lanes & ~Written.Lanes, Written.Lanes}) {
    Where.Lanes = Lanes;
    FreshValues::setMemory(W, O, Where, Written);
  }
  W.Fresh.setRow(W, O.Out[0], Read);
}

void ops::readModifyWrite(Wave &W, const Op &O) {
  const uint64_t *Operands = W.in(O.In[1]);
  const AtomicUpdate Change(O);
  update(W, O, [&](unsigned Lane, uint64_t Old) {
    return Change(Old, Operands[Lane]);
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
    Taint Copied = From.concernsFreshMemory()
                       ? FreshValues::inMemory(W, O, From.placesOf(Size))
                       : Taint();
    for (; Lanes; Lanes &= Lanes - 1)
      std::memmove(To.Bytes[countr_zero(Lanes)], From.Bytes[countr_zero(Lanes)],
                   Size);
    // Some of a derived struct is enough to taint it, so a copy is not
    // followed.
    Copied.Lanes &= ~std::exchange(Copied.Computed, 0);
    if (To.concernsFreshMemory())
      FreshValues::setMemory(W, O, To.placesOf(Size), Copied);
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
    if (To.concernsFreshMemory())
      FreshValues::setMemory(W, O, To.placesOf(Size), {});
    To.finishWrite();
    return true;
  });
}

void ops::fence(Wave &W, const Op &O) {
  W.Owner.Used->Signals |=
      O.Immediate &&
      isReleaseOrStronger(cast<FenceInst>(O.Origin)->getOrdering());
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
