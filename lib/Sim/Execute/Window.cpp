#include "Window.h"
#include "Block.h"
#include "FootprintRun.h"
#include "Operations/Atomics.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

template <class Fn> static void forEachLane(LaneMask Lanes, const Fn &Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(uint64_t(countr_zero(Lanes)));
}

/// Visits the first lane and the bits of each group that has some of \p Lanes.
template <class Fn> static void forEachGroup(LaneMask Lanes, const Fn &Visit) {
  for (uint64_t First = 0; Lanes; Lanes >>= GroupLanes, First += GroupLanes)
    if (Lanes & WholeGroup)
      Visit(First, Lanes & WholeGroup);
}

static void noteGroupUsed(const Op &O, const Window &Site, uint64_t First,
                          uint64_t Stride, LaneMask Lanes, Touch How) {
  for (; Lanes; Lanes &= Lanes + (Lanes & -Lanes)) {
    const uint64_t Lane = countr_zero(Lanes), Count = countr_one(Lanes >> Lane);
    Site.Used->add(First + Lane * Stride, (Count - 1) * Stride + O.Immediate,
                   How, &O);
  }
}

void noteGroupRead(const Op &O, const Window &Site, uint64_t First,
                   uint64_t Stride, LaneMask Lanes) {
  noteGroupUsed(O, Site, First, Stride, Lanes, Touch::Keep);
}

/// The next block's part of a row follows, which the host cannot foresee.
static void fetchAhead(const char *Group, uint64_t Size) {
  __builtin_prefetch(Group + Size * 2 * GroupLanes, 0, 2);
}

static bool hasJunk(const char *Bytes, uint64_t Size) {
  uint8_t Found = 0;
  for (uint64_t At = 0; At < Size; ++At)
    Found |= Bytes[At] == char(JunkByte);
  return Found;
}

/// Follows one lane's store. Each part is noted by itself, as the interpreter
/// does.
static void noteWritten(const Op &O, const Window &Site, uint64_t Address) {
  for (uint64_t At = Address; At < Address + O.Immediate; At += O.PartBytes)
    if (hasJunk(Site.Bytes + (At - Site.Address), O.PartBytes))
      Site.Fresh->noteWritten(At, O.PartBytes);
}

/// Moves the window to where the lanes' addresses are. Returns the distance
/// between the lanes' copies of it, or nothing if they need the interpreter.
static std::optional<uint64_t> cover(Wave &W, const Op &O, Window &Site,
                                     const uint64_t *Addresses,
                                     LaneMask Lanes) {
  const uint64_t Size = O.Immediate, First = Addresses[countr_zero(Lanes)];
  uint64_t Room = Site.LaneRoom, Stride = 0;
  if (Block &Owner = W.Owner; First - Site.Address >= Room) {
    const uint64_t Aperture = First & ApertureMask;
    if ((Aperture == SharedAperture && O.Aperture != SharedAperture) ||
        Aperture == MailboxAddress)
      return std::nullopt;
    const Region To = Owner.regionAt(W, First);
    if (!To.holds(First, Size) || Owner.Held.concerns(To.Address) ||
        (To.Fresh && To.Fresh->hasDerived()))
      return std::nullopt;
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
            To.IsWatched ? Owner.Used : nullptr,
            Aperture == SharedAperture
                ? uint64_t(To.Bytes - Owner.Shared.data())
                : 0};
    Room = To.Size - Size + 1;
    Stride = To.LaneStride;
  }
  bool Strays = false;
  forEachLane(Lanes, [&, Base = Site.Address](uint64_t Lane) {
    Strays |= Addresses[Lane] - Base >= Room;
  });
  return Strays ? std::nullopt : std::optional(Stride);
}

namespace {
/// Fixed is the size of the access, or zero for an unusual one.
template <uint64_t Fixed> struct Sized {
  static bool load(Wave &W, const Op &O, Window &Site,
                   const uint64_t *Addresses, uint64_t FirstLane,
                   LaneMask Lanes, char *Buffer, uint64_t Operation);
  static bool loadLanes(Wave &W, const Op &O, Window &Site,
                        const uint64_t *Addresses, uint64_t FirstLane,
                        LaneMask Lanes, char *Buffer, uint64_t Operation);
  static bool store(Wave &W, const Op &O, Window &Site, PreparedStore &Store,
                    LaneMask Lanes);
  static bool storeGroups(Wave &W, const Op &O, Window &Site,
                          PreparedStore &Store, LaneMask Lanes);
  static bool scatter(Wave &W, const Op &O, Window &Site, PreparedStore &Store,
                      LaneMask Lanes);
};
} // namespace

template <uint64_t Fixed>
[[gnu::noinline]] bool
Sized<Fixed>::loadLanes(Wave &W, const Op &O, Window &Site,
                        const uint64_t *Addresses, uint64_t FirstLane,
                        LaneMask Lanes, char *Buffer, uint64_t Operation) {
  const uint64_t Size = Fixed ? Fixed : O.Immediate;
  const std::optional<uint64_t> Stride = cover(W, O, Site, Addresses, Lanes);
  if (!Stride)
    return false;
  if (Site.Used) {
    FootprintRun Used(*Site.Used, O, Size);
    forEachLane(Lanes,
                [&](uint64_t Lane) { Used.add(Addresses[Lane], Touch::Keep); });
  }
  const uint64_t Base = Site.Address;
  if (O.Aperture == SharedAperture && !O.Traits.Deferred) {
    GroupRead *&End = W.Owner.Compiled->EndOfReads;
    forEachLane(Lanes, [&](uint64_t Lane) {
      *End++ = {Addresses[Lane] - Base + Site.InShared, Operation, FirstLane, 0,
                uint64_t(1) << Lane};
    });
  }
  const char *const Start = Site.Bytes + FirstLane * *Stride;
  forEachLane(Lanes, [&](uint64_t Lane) {
    std::memcpy(Buffer + Lane * Size,
                Start + (Addresses[Lane] - Base) + Lane * *Stride, Size);
  });
  return true;
}

/// Whether a whole group's addresses are in the window, with nothing to note.
static bool isPlainGroup(const Window &Site, const uint64_t *Addresses) {
  uint64_t Farthest = 0;
#pragma GCC unroll 16
  for (unsigned Lane = 0; Lane < GroupLanes; ++Lane)
    Farthest = std::max(Farthest, Addresses[Lane] - Site.Address);
  return Farthest < Site.LaneRoom && !Site.Used;
}

template <uint64_t Fixed>
bool Sized<Fixed>::load(Wave &W, const Op &O, Window &Site,
                        const uint64_t *Addresses, uint64_t FirstLane,
                        LaneMask Lanes, char *Buffer, uint64_t Operation) {
  if (!Fixed || Lanes != WholeGroup || O.Aperture ||
      !isPlainGroup(Site, Addresses))
    return loadLanes(W, O, Site, Addresses, FirstLane, Lanes, Buffer,
                     Operation);
  const char *const Start = Site.Bytes;
  const uint64_t Base = Site.Address;
#pragma GCC unroll 16
  for (unsigned Lane = 0; Lane < GroupLanes; ++Lane)
    std::memcpy(Buffer + Lane * Fixed, Start + (Addresses[Lane] - Base), Fixed);
  return true;
}

/// Gives each lane its own address.
static void spellOut(const Op &O, PreparedStore &Store, LaneMask Lanes) {
  forEachGroup(Lanes & ~Store.Scattered, [&](uint64_t First, LaneMask) {
    for (uint64_t Lane = 1; Lane < GroupLanes; ++Lane)
      Store.Addresses[First + Lane] =
          Store.Addresses[First] + Lane * O.Immediate;
  });
}

template <uint64_t Fixed>
bool Sized<Fixed>::scatter(Wave &W, const Op &O, Window &Site,
                           PreparedStore &Store, LaneMask Lanes) {
  const uint64_t Size = Fixed ? Fixed : O.Immediate;
  const uint64_t *Addresses = Store.Addresses;
  spellOut(O, Store, Lanes);
  const std::optional<uint64_t> Stride = cover(W, O, Site, Addresses, Lanes);
  if (!Stride)
    return false;
  auto PlaceOf = [Addresses, Start = Site.Bytes, Base = Site.Address,
                  Step = *Stride](uint64_t Lane) {
    return Start + (Addresses[Lane] - Base) + Lane * Step;
  };
  if (Site.Used) {
    FootprintRun Used(*Site.Used, O, Size);
    forEachLane(Lanes, [&](uint64_t Lane) {
      Used.add(Addresses[Lane],
               std::memcmp(PlaceOf(Lane), Store.Data + Lane * Size, Size) != 0
                   ? Touch::Change
                   : Touch::Keep);
    });
  }
  forEachLane(Lanes, [&](uint64_t Lane) {
    std::memcpy(PlaceOf(Lane), Store.Data + Lane * Size, Size);
  });
  if (Site.Fresh)
    forEachLane(Lanes, [&](uint64_t Lane) {
      if (hasJunk(Store.Data + Lane * Size, Size))
        noteWritten(O, Site, Addresses[Lane]);
    });
  return true;
}

template <uint64_t Fixed>
[[gnu::noinline]] bool
Sized<Fixed>::storeGroups(Wave &W, const Op &O, Window &Site,
                          PreparedStore &Store, LaneMask Lanes) {
  const uint64_t Size = Fixed ? Fixed : O.Immediate;
  bool IsPlain = !(Store.Scattered & Lanes);
  forEachGroup(Lanes, [&](uint64_t First, LaneMask) {
    IsPlain &= Store.Addresses[First] - Site.Address < Site.GroupRoom;
  });
  if (!IsPlain)
    return scatter(W, O, Site, Store, Lanes);
  forEachGroup(Lanes, [&](uint64_t First, LaneMask Bits) {
    const uint64_t Address = Store.Addresses[First];
    char *To = Site.Bytes + (Address - Site.Address);
    const char *From = Store.Data + First * Size;
    fetchAhead(To, Size);
    if (Site.Used) {
      LaneMask Changed = 0;
      for (uint64_t Lane = 0; Lane < GroupLanes; ++Lane)
        Changed |= LaneMask(std::memcmp(To + Lane * Size, From + Lane * Size,
                                        Size) != 0)
                   << Lane;
      noteGroupUsed(O, Site, Address, Size, Bits & ~Changed, Touch::Keep);
      noteGroupUsed(O, Site, Address, Size, Bits & Changed, Touch::Change);
    }
    if (Bits == WholeGroup)
      std::memcpy(To, From, GroupLanes * Size);
    else
      forEachLane(Bits, [&](uint64_t Lane) {
        std::memcpy(To + Lane * Size, From + Lane * Size, Size);
      });
    if (Site.Fresh && hasJunk(From, GroupLanes * Size))
      forEachLane(Bits, [&](uint64_t Lane) {
        if (hasJunk(From + Lane * Size, Size))
          noteWritten(O, Site, Address + Lane * Size);
      });
  });
  return true;
}

/// The commonest store is of a whole wavefront, with nothing to note.
template <uint64_t Fixed>
bool Sized<Fixed>::store(Wave &W, const Op &O, Window &Site,
                         PreparedStore &Store, LaneMask Lanes) {
  const uint64_t Size = Fixed ? Fixed : O.Immediate, End = W.Size;
  bool IsPlain = Lanes == ~LaneMask(0) >> (MaxLanes - End) &&
                 !Store.Scattered && !Site.Used;
  for (uint64_t First = 0; IsPlain && First < End; First += GroupLanes)
    IsPlain =
        Store.Addresses[First] - Site.Address < Site.GroupRoom &&
        !(Site.Fresh && hasJunk(Store.Data + First * Size, GroupLanes * Size));
  if (!IsPlain)
    return storeGroups(W, O, Site, Store, Lanes);
  for (uint64_t First = 0; First < End; First += GroupLanes) {
    char *To = Site.Bytes + (Store.Addresses[First] - Site.Address);
    fetchAhead(To, Size);
    std::memcpy(To, Store.Data + First * Size, GroupLanes * Size);
  }
  return true;
}

template <class Fn> static auto withSize(uint64_t Size, const Fn &Choose) {
  switch (Size) {
  case 1:
    return Choose(Sized<1>());
  case 2:
    return Choose(Sized<2>());
  case 4:
    return Choose(Sized<4>());
  case 8:
    return Choose(Sized<8>());
  case 16:
    return Choose(Sized<16>());
  default:
    return Choose(Sized<0>());
  }
}

GroupLoad groupLoadFor(const Op &O) {
  return withSize(O.Immediate, [](auto Kind) { return &decltype(Kind)::load; });
}

decltype(Stretch::MakeStore) storeMakerFor(const Op &O) {
  return withSize(O.Immediate,
                  [](auto Kind) { return &decltype(Kind)::store; });
}

void handStoreBack(Wave &W, const Op &O, PreparedStore &Store, LaneMask Lanes) {
  spellOut(O, Store, Lanes);
  for (auto [Index, Row] : enumerate(O.In))
    forEachLane(Row & ConstantFlag ? 0 : Lanes, [&](uint64_t Lane) {
      W.out(Row)[Lane] = Index == 0 ? Store.Addresses[Lane] - O.Aperture
                                    : readWord(Store.Data + Lane * O.Immediate +
                                                   (Index - 1) * O.PartBytes,
                                               O.PartBytes);
    });
}

} // namespace wavelift::sim
