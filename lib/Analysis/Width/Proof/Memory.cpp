#include "Prover.h"

using namespace llvm;

namespace wavelift::width {

Memory::Memory(Prover &All)
    : Shape(All.Context.Shape), Algebra(All.Context.Algebra),
      Context(All.Context), Values(All.Values), Reducer(All.Reducer) {}

Value Memory::loadShared(const Value &Address, const Node &Where) {
  Value Held = Shared.lookup(Address.Base), Loaded = Values.fresh(Address);
  Held.Varies = false;
  if (Held.IsOwnSlot && !Address.IsOwnSlot) {
    if (Address.IsSlot) {
      // A thread's index picks slots only in the first warp.
      if (Held.IsPartial && Algebra.Thread != Algebra.Lane &&
          is_contained(Context.Now.Known.BelowWarps, Algebra.Thread))
        Loaded.OnlyFirst |= ByWarp;
      Loaded.Ranks = Held.IsPartial ? 0 : Loaded.Ranks;
    } else if (Held.OnlyFirst & ByWarp) {
      Held.OnlyFirst = 0;
    } else if (Held.IsPerWarp || !Algebra.Warps.constant()) {
      Context.reject(Where,
                     "which warp's result this is depends on the warp size");
    }
  }
  Loaded.absorb(Held);
  return Loaded;
}

void Memory::storeShared(const Value &Address, const Value &New,
                         const Node &Where) {
  const Path &Known = Context.Now.Known;
  Value Data = New;
  Reducer.checkMeaningful(Data, Address.IsOwnSlot ? ByLane : ByLane | ByWarp,
                          Where);
  Data.OnlyFirst &= Address.IsOwnSlot ? ByWarp : 0;
  Data.IsOwnSlot = Address.IsOwnSlot;
  if (Known.Control.IsPartial ||
      (Data.IsPartial &&
       (Data.Varies || Data.IsSlot ||
        (Data.IsPerWarp && (!Address.IsOwnSlot || Known.IsFirstWarp)))))
    Context.reject(
        Where, "this stores a partial result, which depends on how the work "
               "is shared among lanes");
  if (Known.Leads != Team::None && Data.Varies && Data.Across != Team::None)
    Context.reject(Where, "the items that this stores depend on the warp size");
  // Each store to the warps' slots replaces all of them.
  if (Address.IsOwnSlot && !Known.IsFirstWarp)
    Shared[Address.Base] = Data;
  else
    Shared[Address.Base].absorb(Data);
}

void Memory::storeGlobal(const Value &Address, const Value &New,
                         const Node &Where) {
  const Path &Known = Context.Now.Known;
  Value All = Values.fresh(New);
  All.absorb(Address);
  Team Own = All.Across;
  All.absorb(Known.Control);
  Reducer.checkTeam(All, Where);
  Reducer.checkMeaningful(All, ByLane | ByWarp, Where);
  if (All.IsPartial)
    Context.reject(
        Where, "this stores a partial result, which depends on how the work "
               "is shared among lanes");
  bool IsOneWarp = Known.IsFirstWarp && Algebra.Warps != 1;
  if ((Known.Leads != Team::None && Own != Team::None) ||
      (IsOneWarp &&
       (Own > Team::Warp || !LaneAlgebra::isFixed(Algebra.Blocks))))
    Context.reject(Where, "the items that this stores depend on the warp size");
}

static bool isShared(const Variable *V) {
  return V &&
         (V->Class == Storage::Shared || V->Class == Storage::DynamicShared);
}

Value Memory::offset(Value Pointer, const Value &Index, const Node &Where) {
  const Polynomial &Number = Index.Number;
  if (Index.IsPartial)
    Context.reject(Where,
                   "this index depends on how the work is shared among lanes");
  Indexing Kind = Indexing::Other;
  if (isShared(Pointer.Base) && !LaneAlgebra::isFixed(Number)) {
    if (!Algebra.Warps.constant() &&
        (Number == Algebra.Warp ||
         is_contained(Context.Now.Known.BelowWarps, Number)))
      Kind = Indexing::PerWarp;
    else if (Number == Algebra.Lane && !Context.Now.Known.HasLowLane)
      Kind = Indexing::PerLane;
  }
  if (isShared(Pointer.Base) && Number != 0) {
    auto Known = find_if(Dimensions, [&](const Dimension &Each) {
      return Each.Array == Pointer.Base && Each.Depth == Pointer.Depth;
    });
    if (Known == Dimensions.end())
      Known = Dimensions.insert(Known, {Pointer.Base, Pointer.Depth, {}});
    Known->Uses.emplace(Kind, &Where);
  }
  Pointer.absorb(Kind == Indexing::Other ? Values.settle(Index, Where) : Index);
  if (isShared(Pointer.Base)) {
    Pointer.IsOwnSlot |= Number == Algebra.Warp;
    Pointer.IsSlot |= is_contained(Context.Now.Known.BelowWarps, Number);
  }
  return Pointer;
}

Value Memory::load(const Value &Address, const Node &Where) {
  if (isShared(Address.Base))
    return loadShared(Address, Where);
  Value Loaded = Values.fresh(Address);
  if (!Address.Base)
    return Loaded;
  Value Held = Context.Now.Variables.lookup(Address.Base);
  if (Address.Depth == 0)
    return Held;
  Loaded.absorb(Held);
  if (!LaneAlgebra::isFixed(Held.Number))
    Loaded.Number = Algebra.Mixed;
  return Loaded;
}

void Memory::store(const Value &Address, const Value &New, const Node &Where) {
  Value Data = Values.fresh(Values.settle(New, Where));
  if (isShared(Address.Base))
    return storeShared(Address, Data, Where);
  if (!Address.Base)
    return storeGlobal(Address, Data, Where);
  Value &Held = Context.Now.Variables[Address.Base];
  Data.absorb(Context.Now.Known.Control);
  Data.absorb(Held);
  Held = Data;
}

void Memory::checkArrays() {
  for (const auto &[Array, Subscript, Uses] : Dimensions) {
    const auto &[Kind, Use] = *Uses.begin();
    if (Kind == Indexing::Other)
      continue;
    const Node *Extent =
        Subscript < Array->Extents.size() ? Array->Extents[Subscript] : nullptr;
    int64_t Slots = Extent && Extent->IsConstant ? Extent->Value : 0;
    int64_t Needed = Kind == Indexing::PerLane ? 64 : Shape.Threads / 32;
    if (Extent && Extent->Var && Extent->Var->Name == "max_warp_size")
      Slots = 64;
    if (Kind == Indexing::PerWarp && Uses.size() > 1 && Slots == Needed)
      Context.Proof.SlotsOfNarrowWarps = Uses.rbegin()->second->Site;
    bool IsShared = any_of(Dimensions, [&](const Dimension &Other) {
      return Other.Array == Array && Other.Depth >= Adrift;
    });
    if (Uses.size() > 1 || IsShared)
      Context.reject(*Uses.rbegin()->second,
                     "'" + Array->Name + "' has a slot for each " +
                         (Kind == Indexing::PerLane ? "lane" : "warp") +
                         ", but is also indexed as if their number were fixed");
    else if (Slots >= Needed && Slots)
      continue;
    else if (Slots == Needed / 2 && Slots && Extent->SiteIsExact)
      Context.Proof.Repairs.insert({Kind == Indexing::PerLane
                                        ? WidthRepair::LaneArray
                                        : WidthRepair::WarpArray,
                                    Extent->Site, Needed});
    else
      Context.reject(*Use,
                     "'" + Array->Name + "' may be too small at another width");
  }
}

} // namespace wavelift::width
