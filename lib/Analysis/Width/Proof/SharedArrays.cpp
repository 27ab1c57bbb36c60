// Shared arrays that have a slot for each warp, or for each lane. Such an array
// is followed like a variable, and may be indexed in no other way.
//
//   if (lane == 0) slots[warp] = sum;           // spread over the warps
//   __syncthreads();
//   sum = lane < warps ? slots[lane] : 0;       // spread over the lanes
//
// A block has at most 32 warps, so at either width there is a lane for each,
// and the values only move to other threads. The slot of a lane belongs to that
// lane's item, and all warps of the block may add their shares to it.

#include "Proof.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift::width {

static constexpr int64_t MostLanes = 64, MostSharedBytes = 65536;

/// Whether the address is that of the element which a position names.
static bool isElement(const Proof &P, const Value &Address, const Type &Of,
                      const Polynomial &Position) {
  const Type &Array = *Address.Base->Of;
  bool IsFirst =
      P.Now.Known.Has[WarpDigit] == Path::First && Position != P.Where.Warp;
  return Array.Kind == TypeKind::Array && Array.Element->Size == Of.Size &&
         Array.Element->Kind == Of.Kind &&
         Address.Uses == decltype(Address.Uses)() &&
         (IsFirst ? P.Where.inFirstWarp(Address.Number) : Address.Number) ==
             Position * int64_t(Of.Size);
}

static bool isLaneSlot(const Proof &P, const Value &Address, const Type &Of) {
  return isElement(P, Address, Of, P.Where.Lane) &&
         !P.Now.Known.limitOf(LowLane);
}

/// The warps' values, each in the member of another digit that has its index.
static Value moveWarps(Proof &P, Value Held, unsigned To, Use Share,
                       const Node &At) {
  Use OfWarp = std::exchange(Held.Uses[WarpDigit], Unused);
  Held.Padded = Unused;
  if (OfWarp == Spread || (OfWarp == Unused && P.Where.Warps == 1)) {
    Held.Uses[To] = Held.Is == Value::Data && To == LaneDigit ? LowLane : Share;
    return Held;
  }
  if (OfWarp != GridWarp || To != LaneDigit ||
      P.Shape.Block != LaunchShape::Rescaled) {
    Held.Uses[To] = Garbled;
    return junk(P, Held, At,
                "which warp's result this is depends on the warp size");
  }
  Held.Uses[LaneDigit] = Held.Uses[BlockDigit] = MovedGridWarp;
  return Held;
}

static std::optional<Value> loadWarpSlot(Proof &P, const Value &Address,
                                         const Node &At, const Type &Of) {
  Value Held = lookUp(P, P.Now, {Address.Base, Cell::WarpSlots}, At);
  Held.Number = P.Where.unknown();
  if (isElement(P, Address, Of, P.Where.Warp))
    return Held;
  if (Address.Number == 0 && Held.Uses[WarpDigit] <= OnlyFirst) {
    Held.Uses[WarpDigit] = Unused;
    return Held;
  }
  if (isElement(P, Address, Of, P.Where.Lane) &&
      P.Now.Known.limitOf(MovedShare))
    return moveWarps(P, Held, LaneDigit, MovedShare, At);
  if (!P.Dealt.empty())
    if (const Item &Inner = P.Where.Items[P.Dealt.back()];
        Inner.Lead == 0 && isElement(P, Address, Of, Inner.Index))
      return moveWarps(P, Held, Inner.TurnDigit, P.Dealt.back(), At);
  return std::nullopt;
}

std::optional<Value> loadSlot(Proof &P, const Value &Address, const Node &At,
                              const Type &Of) {
  if (!Address.Base)
    return std::nullopt;
  if (P.Shared[Address.Base].ByWarp)
    return loadWarpSlot(P, Address, At, Of);
  if (!isLaneSlot(P, Address, Of))
    return std::nullopt;
  P.Shared[Address.Base].ByLane = &At;
  Value Held = lookUp(P, P.Now, {Address.Base, Cell::LaneSlots}, At);
  if (Held.Uses[WarpDigit] == Spread)
    Held.Uses[WarpDigit] = Unused;
  return completed(Held);
}

static void storeWarpSlot(Proof &P, const Variable &Array, Value New,
                          const Node &At) {
  const Path &Known = P.Now.Known;
  P.Shared[&Array].ByWarp = &At;
  Use OfLane = std::exchange(New.Uses[LaneDigit], Unused);
  if (OfLane > OnlyFirst ||
      (OfLane == OnlyFirst && Known.Has[LaneDigit] != Path::First))
    P.reject(At, "this stores a partial result, which depends on how the work "
                 "is shared among lanes");
  if (observe(P, Known.Filter, At) &&
      (Known.Filter.Uses[WarpDigit] != Unused ||
       Known.Filter.Uses[LaneDigit] > OnlyFirst || !P.Dealt.empty()))
    P.reject(At, "which warps fill their slots depends on the warp size");
  absorb(New,
         Value{.Uses = {Unused, Known.Control.Uses[WarpDigit],
                        Known.Control.Uses[BlockDigit]}},
         At);
  P.Now.set({&Array, Cell::WarpSlots}, std::move(New));
}

static void storeLaneSlot(Proof &P, const Variable &Array, Value New,
                          Reduction By, const Node &At, const Type &Of) {
  P.Shared[&Array].ByLane = &At;
  const Cell Slots{&Array, Cell::LaneSlots};
  Value Control = P.Now.Known.Control;
  if (Control.Is == Value::Junk)
    observe(P, Control, At);
  absorb(Control, New, At);
  Use OfWarp = Control.Uses[WarpDigit];
  bool IsOwn = By == Reduction::None
                   ? OfWarp == Unused && !New.Gatherer
                   : (OfWarp == Spread || OfWarp >= FirstDealt) &&
                         P.Now.Known.Has[WarpDigit] == Path::All;
  if (P.Where.Warps != 1 && !IsOwn)
    P.reject(At, "what the warps leave in this slot depends on their number");
  if (By != Reduction::None)
    New = combine(P, lookUp(P, P.Now, Slots, At), New, By, At, Of);
  P.Now.set(Slots, std::move(New));
}

bool storeSlot(Proof &P, const Value &Address, const Value &New, const Node &At,
               const Type &Of, Reduction By) {
  if (!isShared(Address.Base))
    return false;
  Value Settled = settle(P, New, At);
  // Where the warps keep their number, plain data needs no form of its own.
  bool NeedsForm = !P.Where.isKept(WarpDigit) || New.Is == Value::Share ||
                   Settled.Uses[WarpDigit] == OnlyFirst ||
                   P.Shared[Address.Base].ByWarp;
  if (By == Reduction::None && NeedsForm &&
      isElement(P, Address, Of, P.Where.Warp))
    storeWarpSlot(P, *Address.Base, Settled, At);
  else if (isLaneSlot(P, Address, Of))
    storeLaneSlot(P, *Address.Base, Settled, By, At, Of);
  else
    return false;
  return true;
}

/// The bytes that the array must grow by to have these slots.
static int64_t makeRoom(Proof &P, const Variable &Array, const Node &Use,
                        WidthRepair::Kind Is, int64_t Needed) {
  const Node *Extent = Array.Extents.empty() ? nullptr : Array.Extents[0];
  int64_t Slots = Extent && Extent->IsConstant ? Extent->Value : 0;
  if (Extent && Extent->Var && Extent->Var->Name == "max_warp_size")
    return int64_t(Array.Of->Size);
  if (Slots && Slots >= Needed)
    return 0;
  if (Slots && Slots == Needed / 2 && Extent->SiteIsExact)
    P.Result.Repairs.insert({Is, Extent->Site, Needed});
  else
    P.reject(Use, "'" + Array.Name + "' may be too small at another width");
  return int64_t(Array.Of->Size);
}

void checkArrays(Proof &P) {
  int64_t Growth = 0, Bytes = 0;
  const Node *Grown = nullptr;
  for (const auto &[Array, Uses] : P.Shared) {
    // Dynamic shared memory may take all that is left.
    Bytes += Array->Class == Storage::Shared ? int64_t(Array->Of->Size)
                                             : MostSharedBytes;
    const Node *Slots = Uses.ByWarp ? Uses.ByWarp : Uses.ByLane;
    if (!Slots)
      continue;
    int64_t MostWarps = P.Shape.Threads / 32;
    if (const Node *Other =
            Uses.ByWarp && Uses.ByLane ? Uses.ByLane : Uses.Otherwise) {
      if (Uses.ByWarp && !P.Where.isKept(WarpDigit) &&
          !Array->Extents.empty() && Array->Extents[0] &&
          Array->Extents[0]->Value == MostWarps)
        P.Result.SlotsOfNarrowWarps = Other->Site;
      P.reject(*Other,
               "'" + Array->Name + "' has a slot for each " +
                   (Uses.ByWarp ? "warp" : "lane") +
                   ", but is also indexed as if their number were fixed");
    } else if (!Uses.ByWarp || !P.Where.isKept(WarpDigit)) {
      int64_t More =
          Uses.ByWarp
              ? makeRoom(P, *Array, *Slots, WidthRepair::WarpArray, MostWarps)
              : makeRoom(P, *Array, *Slots, WidthRepair::LaneArray, MostLanes);
      Growth += More;
      Grown = More ? Slots : Grown;
    }
  }
  if (Grown && Bytes + Growth > MostSharedBytes)
    P.reject(*Grown, "with slots for both widths, the block's shared memory "
                     "may pass 64 KB");
}

} // namespace wavelift::width
