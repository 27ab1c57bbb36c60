#include "Prover.h"

using namespace llvm;

namespace wavelift::width {

Reductions::Reductions(Prover &All)
    : Shape(All.Context.Shape), Algebra(All.Context.Algebra),
      Context(All.Context), Values(All.Values) {}

void Reductions::checkReduction(const Value &Partials, unsigned By,
                                const Node &Where) {
  if (Partials.isReducible() && !(By & ~Partials.RuledOut))
    Context.reject(Where,
                   "the threads' shares are combined in another way than they "
                   "were gathered, so the result depends on their number");
}

void Reductions::checkTeam(const Value &Of, const Node &Where) {
  unsigned Members = (1U << unsigned(Of.Across)) - 1;
  if (Of.Ranks & Members)
    Context.reject(Where, "this depends on which thread gets which item");
}

void Reductions::checkMeaningful(const Value &Of, unsigned Ranks,
                                 const Node &Where) {
  const Path &Known = Context.Now.Known;
  unsigned Missing = (Of.OnlyFirst | Known.Control.OnlyFirst) & Ranks;
  if (((Missing & ByLane) && Known.Leads == Team::None) ||
      ((Missing & ByWarp) && !Known.IsFirstWarp && Algebra.Warps != 1))
    Context.reject(Where, "only the first thread has the whole of this result");
}

bool Reductions::hasEachPartialOnce(const Value &Partials) const {
  const Path &Known = Context.Now.Known;
  if (Partials.IsSlot ||
      (Partials.Across == Team::Warp && !Partials.Varies &&
       !Partials.HasTurns) ||
      Known.HasLowLane || !Known.BelowWarps.empty() ||
      Known.Control.IsPartial || Partials.Varies == (Known.Leads != Team::None))
    return false;
  return Algebra.Warps == 1 || Partials.Across == Team::Warp ||
         Partials.IsPerWarp != Known.IsFirstWarp;
}

bool Reductions::runsEquallyOften(Team Covered) const {
  const Path &Known = Context.Now.Known;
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

Value Reductions::completeBlock(const Value &Partials) {
  Value Whole = Values.fresh();
  Whole.Ranks = Partials.Ranks & ByBlock;
  Whole.OnlyFirst = Partials.OnlyFirst & ByWarp;
  Whole.IsPartial = Partials.Across == Team::Grid;
  Whole.Across = Whole.IsPartial ? Team::Grid : Team::None;
  Whole.IsGathered = Whole.IsPartial;
  Whole.RuledOut = Whole.IsPartial ? Partials.RuledOut : 0;
  return Whole;
}

Value Reductions::combine(const Value &Lanes, unsigned By, const Node &Where) {
  checkReduction(Lanes, By, Where);
  checkTeam(Lanes, Where);
  checkMeaningful(Lanes, ByLane, Where);
  if (!Lanes.Varies)
    Context.reject(
        Where, "all lanes have the same value here, so the result depends on "
               "their number");
  if (Lanes.IsSlot && Lanes.IsPartial)
    return Values.convert(completeBlock(Lanes), By);
  if (Lanes.IsSlot && !Algebra.Warps.constant())
    Context.reject(Where,
                   "this combines the warps of a block, whose number changes");
  Value Combined = Values.fresh();
  Combined.Ranks = Lanes.Ranks & ~ByLane;
  Combined.OnlyFirst = Lanes.OnlyFirst;
  // Where lanes take turns, it covers only one turn's worth of the items.
  if (Lanes.Across > Team::Warp || Context.Sharing.LanesTakeTurns)
    Combined.Across = std::max(Lanes.Across, Team::Warp);
  Combined.HasTurns = Context.Sharing.LanesTakeTurns;
  Combined.IsGathered = Combined.IsPartial = Combined.Across != Team::None;
  Combined.IsPerWarp = Combined.Across > Team::Warp && Algebra.Warps != 1;
  return Values.convert(Combined, By);
}

} // namespace wavelift::width
