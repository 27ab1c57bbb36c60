// How partial results are combined, and what may leave a thread.
//
// A partial result starts as a share in each thread. A reduction across lanes
// makes it a share in each warp; one slot for each warp, read by a lane each or
// by a loop, makes it a share in each block. An atomic finishes it at any
// stage, if every share gets there exactly once.

#include "WidthProof.h"

using namespace llvm;

namespace wavelift {

/// An item must mean the same to whichever member of its team gets it.
void WidthProver::checkTeam(const Value &Of, const Node &Where) {
  unsigned Members = (1U << unsigned(Of.Across)) - 1;
  if (Of.Ranks & Members)
    doubt(Where, "this depends on which thread gets which item");
}

void WidthProver::checkMeaningful(const Value &Of, unsigned Ranks,
                                  const Node &Where) {
  const Path &Known = Now.Known;
  unsigned Missing = (Of.OnlyFirst | Known.Control.OnlyFirst) & Ranks;
  if (((Missing & ByLane) && Known.Leads == Team::None) ||
      ((Missing & ByWarp) && !Known.IsFirstWarp && Algebra.Warps != 1))
    doubt(Where, "only the first thread has the whole of this result");
}

/// Whether exactly one holder of each share is on this path.
bool WidthProver::isEveryShare(const Value &Shares) const {
  const Path &Known = Now.Known;
  if (Shares.IsSlot ||
      (Shares.Across == Team::Warp && !Shares.Varies && !Shares.HasTurns) ||
      Known.HasLowLane || !Known.BelowWarps.empty() ||
      Known.Control.IsPartial || Shares.Varies == (Known.Leads != Team::None))
    return false;
  return Algebra.Warps == 1 || Shares.Across == Team::Warp ||
         Shares.IsWarpShare != Known.IsFirstWarp;
}

/// Whether as many teams of this size are on this path at every width.
bool WidthProver::runsEquallyOften(Team Covered) const {
  const Path &Known = Now.Known;
  bool KeepsBlocks = LaneAlgebra::isFixed(Algebra.Blocks);
  if (Covered == Team::Grid)
    return true;
  if (Covered == Team::Block || Known.IsFirstWarp || Known.HasLowThread)
    return KeepsBlocks;
  bool HasWarpItem = any_of(Known.Bounded, [&](const Polynomial &Each) {
    return !LaneAlgebra::hasLane(Each) &&
           (KeepsBlocks || Each.has(LaneAlgebra::BlockAtom));
  });
  return HasWarpItem || Shape.Block == LaunchShape::Rescaled ||
         (Shape.Block == LaunchShape::SameWarps && KeepsBlocks);
}

WidthProver::Value WidthProver::completeBlock(const Value &Shares) {
  Value Whole = fresh();
  Whole.Ranks = Shares.Ranks & ByBlock;
  Whole.OnlyFirst = Shares.OnlyFirst & ByWarp;
  Whole.IsPartial = Shares.Across == Team::Grid;
  Whole.Across = Whole.IsPartial ? Team::Grid : Team::None;
  Whole.IsGathered = Whole.IsPartial;
  Whole.Spoiled = Whole.IsPartial ? Shares.Spoiled : 0;
  return Whole;
}

/// What all the lanes of a warp make of their values together.
WidthProver::Value WidthProver::combine(const Value &Lanes, unsigned By,
                                        const Node &Where) {
  checkFold(Lanes, By, Where);
  checkTeam(Lanes, Where);
  checkMeaningful(Lanes, ByLane, Where);
  if (!Lanes.Varies)
    doubt(Where, "all lanes have the same value here, so the result depends on "
                 "their number");
  if (Lanes.IsSlot && Lanes.IsPartial)
    return convert(completeBlock(Lanes), By);
  if (Lanes.IsSlot && !Algebra.Warps.constant())
    doubt(Where, "this combines the warps of a block, whose number changes");
  Value Combined = fresh();
  Combined.Ranks = Lanes.Ranks & ~ByLane;
  Combined.OnlyFirst = Lanes.OnlyFirst;
  // Where lanes take turns, it covers only one turn's worth of the items.
  if (Lanes.Across > Team::Warp || LanesTakeTurns)
    Combined.Across = std::max(Lanes.Across, Team::Warp);
  Combined.HasTurns = LanesTakeTurns;
  Combined.IsGathered = Combined.IsPartial = Combined.Across != Team::None;
  Combined.IsWarpShare = Combined.Across > Team::Warp && Algebra.Warps != 1;
  return convert(Combined, By);
}

WidthProver::Value WidthProver::loadShared(const Value &Address,
                                           const Node &Where) {
  Value Held = Shared.lookup(Address.Base), Loaded = fresh(Address);
  Held.Varies = false;
  if (Held.IsOwnSlot && !Address.IsOwnSlot) {
    if (Address.IsSlot) {
      // A thread's index picks slots only in the first warp.
      if (Held.IsPartial && Algebra.Thread != Algebra.Lane &&
          is_contained(Now.Known.BelowWarps, Algebra.Thread))
        Loaded.OnlyFirst |= ByWarp;
      Loaded.Ranks = Held.IsPartial ? 0 : Loaded.Ranks;
    } else if (Held.OnlyFirst & ByWarp) {
      Held.OnlyFirst = 0;
    } else if (Held.IsWarpShare || !Algebra.Warps.constant()) {
      doubt(Where, "which warp's result this is depends on the warp size");
    }
  }
  Loaded.absorb(Held);
  return Loaded;
}

void WidthProver::storeShared(const Value &Address, const Value &New,
                              const Node &Where) {
  const Path &Known = Now.Known;
  Value Data = New;
  checkMeaningful(Data, Address.IsOwnSlot ? ByLane : ByLane | ByWarp, Where);
  Data.OnlyFirst &= Address.IsOwnSlot ? ByWarp : 0;
  Data.IsOwnSlot = Address.IsOwnSlot;
  if (Known.Control.IsPartial ||
      (Data.IsPartial &&
       (Data.Varies || Data.IsSlot ||
        (Data.IsWarpShare && (!Address.IsOwnSlot || Known.IsFirstWarp)))))
    doubt(Where, "this stores a partial result, which depends on how the work "
                 "is shared among lanes");
  if (Known.Leads != Team::None && Data.Varies && Data.Across != Team::None)
    doubt(Where, "the items that this stores depend on the warp size");
  // Each store to the warps' slots replaces all of them.
  if (Address.IsOwnSlot && !Known.IsFirstWarp)
    Shared[Address.Base] = Data;
  else
    Shared[Address.Base].absorb(Data);
}

void WidthProver::storeGlobal(const Value &Address, const Value &New,
                              const Node &Where) {
  const Path &Known = Now.Known;
  Value All = fresh(New);
  All.absorb(Address);
  Team Own = All.Across;
  All.absorb(Known.Control);
  checkTeam(All, Where);
  checkMeaningful(All, ByLane | ByWarp, Where);
  if (All.IsPartial)
    doubt(Where, "this stores a partial result, which depends on how the work "
                 "is shared among lanes");
  bool IsOneWarp = Known.IsFirstWarp && Algebra.Warps != 1;
  if ((Known.Leads != Team::None && Own != Team::None) ||
      (IsOneWarp &&
       (Own > Team::Warp || !LaneAlgebra::isFixed(Algebra.Blocks))))
    doubt(Where, "the items that this stores depend on the warp size");
}

WidthProver::Value WidthProver::atomic(const Node &N) {
  const Path &Known = Now.Known;
  Value Address = data(*N.arguments().front()), Operand = fresh();
  for (const Node *Each : N.arguments().drop_front())
    Operand.absorb(data(*Each));
  Value All = fresh(Operand);
  All.absorb(Address);
  All.absorb(Known.Control);
  checkTeam(All, N);
  checkMeaningful(All, ByLane | ByWarp, N);
  checkFold(Operand, foldOf(N.Name), N);
  bool IsRight = false;
  if (Operand.IsPartial) {
    IsRight = isEveryShare(Operand) && !N.Name.contains("Exch") &&
              !N.Name.contains("CAS");
  } else if (All.Across != Team::None) {
    IsRight = Known.Leads == Team::None && !Known.HasLowLane &&
              (!Known.IsFirstWarp || All.Across == Team::Warp);
  } else {
    IsRight = (Known.Leads != Team::None || Known.HasLowLane) &&
              !Operand.IsSlot && !LanesTakeTurns;
  }
  Team Covered = std::max(All.Across, Striding);
  if (!IsRight || All.IsPartial != Operand.IsPartial ||
      !(Address.Base ? Algebra.Warps.constant() || Covered > Team::Warp
                     : runsEquallyOften(Covered)))
    doubt(N, "how often this atomic runs depends on the warp size");
  if (Address.Base)
    Shared[Address.Base].absorb(completeBlock(All));
  All.Varies = true;
  return fresh(All);
}

} // namespace wavelift
