#include "Window.h"
#include "Block.h"
#include "FootprintRun.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

/// Each part is noted by itself, as the interpreter does.
static void noteWritten(const Op &O, const Window &Site, uint64_t Address) {
  for (uint64_t At = Address; At < Address + O.Immediate; At += O.PartBytes) {
    const char *Bytes = Site.Bytes + (At - Site.Address);
    if (std::find(Bytes, Bytes + O.PartBytes, char(JunkByte)) !=
        Bytes + O.PartBytes)
      Site.Fresh->noteWritten(At, O.PartBytes);
  }
}

void noteGroupUsed(const Op &O, const Window &Site, uint64_t First,
                   uint64_t Stride, uint64_t Lanes, uint64_t Changed) {
  auto AddRuns = [&](uint64_t Rest, Touch How) {
    for (; Rest; Rest &= Rest + (Rest & -Rest)) {
      const uint64_t Lane = countr_zero(Rest), Count = countr_one(Rest >> Lane);
      Site.Used->add(First + Lane * Stride, (Count - 1) * Stride + O.Immediate,
                     How, &O);
    }
  };
  AddRuns(Lanes & ~Changed, Touch::Keep);
  AddRuns(Lanes & Changed, Touch::Change);
}

void noteGroupWritten(const Op &O, const Window &Site, uint64_t First,
                      uint64_t Lanes) {
  const char *Start = Site.Bytes + (First - Site.Address);
  const StringRef Group(Start, GroupLanes * O.Immediate);
  for (size_t At = 0; (At = Group.find(char(JunkByte), At)) != StringRef::npos;
       At += O.PartBytes) {
    At &= -size_t(O.PartBytes);
    if (Lanes >> uint32_t(At) / uint32_t(O.Immediate) & 1)
      Site.Fresh->noteWritten(First + At, O.PartBytes);
  }
}

static void moveWindow(Block &Owner, Window &Site, const Region &To,
                       uint64_t Size) {
  auto RoomFor = [&](uint64_t Bytes) {
    return To.LaneStride || To.Size < Bytes ? 0 : To.Size - Bytes + 1;
  };
  if (!Site.Bytes)
    Owner.OpenWindows.push_back(&Site - Owner.Windows.data());
  Site = {To.Address,
          RoomFor(Size),
          RoomFor(GroupLanes * Size),
          To.Bytes,
          To.Fresh && !To.Fresh->isSettled() ? To.Fresh : nullptr,
          To.IsWatched ? Owner.Used : nullptr};
}

/// Fixed is the size of the access, or zero for an unusual one.
template <bool Stores, uint64_t Fixed>
static bool accessGroup(Wave &W, const Op &O, Window &Site,
                        const uint64_t *Addresses, uint64_t FirstLane,
                        uint64_t Lanes, char *Buffer) {
  const uint64_t Size = Fixed ? Fixed : O.Immediate;
  const uint64_t First = Addresses[countr_zero(Lanes)];
  uint64_t Room = Site.LaneRoom, Stride = 0;
  if (First - Site.Address >= Room) {
    const uint64_t Aperture = First & ApertureMask;
    if (Aperture == SharedAperture || Aperture == MailboxAddress)
      return false;
    const Region Where = W.Owner.regionAt(W, First);
    if (!Where.holds(First, Size) || W.Owner.Held.concerns(Where.Address) ||
        (Where.Fresh && Where.Fresh->hasDerived()))
      return false;
    moveWindow(W.Owner, Site, Where, Size);
    Room = Where.Size - Size + 1;
    Stride = Where.LaneStride;
  }

  const uint64_t Base = Site.Address;
  char *const Start = Site.Bytes + FirstLane * Stride;
  auto ForEachLane = [&](auto Visit) {
    for (uint64_t Rest = Lanes; Rest; Rest &= Rest - 1) {
      const uint64_t Lane = countr_zero(Rest);
      Visit(Addresses[Lane], Start + (Addresses[Lane] - Base) + Lane * Stride,
            Buffer + Lane * Size);
    }
  };
  bool Strays = false;
  ForEachLane(
      [&](uint64_t At, char *, char *) { Strays |= At - Base >= Room; });
  if (Strays)
    return false;
  if (Site.Used) {
    FootprintRun Used(*Site.Used, O, Size);
    ForEachLane([&](uint64_t At, const char *Bytes, const char *Own) {
      Used.add(At, Stores && std::memcmp(Bytes, Own, Size) != 0 ? Touch::Change
                                                                : Touch::Keep);
    });
  }
  ForEachLane([&](uint64_t At, char *Bytes, char *Own) {
    std::memcpy(Stores ? Bytes : Own, Stores ? Own : Bytes, Size);
    if (Stores && Site.Fresh)
      noteWritten(O, Site, At);
  });
  return true;
}

template <bool Stores> static GroupAccess accessOfSize(uint64_t Size) {
  switch (Size) {
  case 1:
    return accessGroup<Stores, 1>;
  case 2:
    return accessGroup<Stores, 2>;
  case 4:
    return accessGroup<Stores, 4>;
  case 8:
    return accessGroup<Stores, 8>;
  case 16:
    return accessGroup<Stores, 16>;
  default:
    return accessGroup<Stores, 0>;
  }
}

GroupAccess groupAccessFor(const Op &O) {
  return O.Traits.Writes ? accessOfSize<true>(O.Immediate)
                         : accessOfSize<false>(O.Immediate);
}

} // namespace wavelift::sim
