// An index is an item if it is a fixed value plus fixed multiples of these:
//
//   lane + trips * warpSize           a team takes turns, up to a limit
//   block * threads + thread          the grid is rounded up to a limit
//   block * warps + warp              the grid keeps its number of warps

#include "LaneAlgebra.h"

using namespace llvm;

namespace wavelift {

static bool isTrips(Atom Each) {
  return Each >= LaneAlgebra::FixedWarpAtom && Each % 2;
}

static bool isFixedAtom(Atom Each) {
  return Each >= LaneAlgebra::FixedWarpAtom && !isTrips(Each);
}

bool LaneAlgebra::isFixed(const Polynomial &Value) {
  return !Value.hasAtom([](Atom Each) { return !isFixedAtom(Each); });
}

bool LaneAlgebra::hasTrips(const Polynomial &Value) {
  return Value.hasAtom(isTrips);
}

LaneAlgebra::LaneAlgebra(const LaunchShape &Shape) : Shape(Shape) {
  bool KeepsWarps = Shape.Block == LaunchShape::SameWarps;
  bool KeepsBlocks = Shape.Block != LaunchShape::Rescaled &&
                     Shape.Grid == LaunchShape::SameBlocks;
  Warps = KeepsWarps ? Shape.Warps : Polynomial::of(WarpsAtom);
  Warp = Warps == 1 ? 0 : Polynomial::of(KeepsWarps ? FixedWarpAtom : WarpAtom);
  Slot = Polynomial::of(KeepsWarps ? FixedSlotAtom : SlotAtom);
  Block = Polynomial::of(KeepsBlocks ? FixedBlockAtom : BlockAtom);
  Blocks = KeepsBlocks ? fixed() : Polynomial::of(BlocksAtom);
  Polynomial InBlock = Warp * Width + Lane;
  Thread = Shape.HasWarpRows ? Lane : InBlock;
  Threads = Shape.HasWarpRows ? Width : Warps * Width;
  Polynomial InGrid = Block * Threads + Thread;
  Polynomial WarpInGrid = Block * Warps + Warp;

  Strides = {{Lane, Width, Team::Warp, true},
             {InBlock, Warps * Width, Team::Block, true},
             {InGrid, Blocks * Threads, Team::Grid, true},
             {Warp, Warps, Team::None, !Shape.HasWarpRows},
             {WarpInGrid, Blocks * Warps, Team::None, true},
             {Block, Blocks, Team::None, true}};
  if (Shape.Block == LaunchShape::SameThreads && !Shape.HasWarpRows)
    Positions.push_back({Thread, 0, Team::Block, false});
  if (Shape.Grid == LaunchShape::CoversThreads)
    Positions.push_back({InGrid, 0, Team::Grid, true});
  bool IsRoundedUp = Shape.Grid == LaunchShape::CoversWarps;
  if (IsRoundedUp || Shape.Block == LaunchShape::Rescaled)
    Positions.push_back({WarpInGrid, 0, Team::None, IsRoundedUp});
}

Polynomial LaneAlgebra::builtin(StringRef Name) {
  bool HasRows = Shape.HasWarpRows;
  const std::pair<StringRef, Polynomial> Values[] = {
      {"warpSize", Width},
      {"threadIdx.x", Thread},
      {"threadIdx.y", HasRows ? Warp : 0},
      {"threadIdx.z", 0},
      {"blockDim.x", Threads},
      {"blockDim.y", HasRows ? Warps : 1},
      {"blockDim.z", 1},
      {"blockIdx.x", Block},
      {"gridDim.x", Blocks}};
  for (const auto &[Known, Value] : Values)
    if (Name == Known)
      return Value;
  if (!Name.starts_with("blockIdx.") && !Name.starts_with("gridDim."))
    return Mixed;
  return Others.try_emplace(Name, fixed()).first->second;
}

std::optional<std::pair<Polynomial, Polynomial>>
LaneAlgebra::splitByWidth(const Polynomial &Value) const {
  Polynomial Remainder = Value.coefficientOf({LaneAtom}) == 1 ? Lane : 0;
  Polynomial Multiple = Value - Remainder, Quotient;
  for (const Polynomial::Term &Each : Multiple.terms()) {
    std::optional<Polynomial> Part = Polynomial(Each).dividedBy(Width);
    // The block's size may be written as a constant.
    if (!Part && Shape.Block == LaunchShape::SameThreads && !Shape.HasWarpRows)
      if (auto Blocks = Polynomial(Each).dividedBy(Shape.Threads))
        Part = *Blocks * Warps;
    if (!Part || hasLane(*Part))
      return std::nullopt;
    Quotient = Quotient + *Part;
  }
  return std::pair(Quotient, Remainder);
}

bool LaneAlgebra::isFixedTerm(const Polynomial::Term &Each,
                              const Guards &Known) const {
  Polynomial::Product Rest = Each.first;
  erase_if(Rest, isFixedAtom);
  auto Is = [&](std::initializer_list<Atom> Atoms) {
    return equal(Rest, Atoms);
  };
  bool KeepsThreads =
      Shape.Block == LaunchShape::SameThreads && !Shape.HasWarpRows;
  return Rest.empty() || (KeepsThreads && Is({WidthAtom, WarpsAtom})) ||
         (TakesAnyRows && Is({WarpsAtom})) ||
         (Known.HasLowLane && Is({LaneAtom}));
}

/// Subtracts one fixed, positive multiple of the form, if the value has one.
bool LaneAlgebra::takeOut(Polynomial &Value, const Sharing &Form,
                          Item &Found) const {
  for (const Polynomial::Term &Each : Value.terms()) {
    auto Trips = find_if(Each.first, isTrips);
    bool IsStride = Form.Count != 0;
    if (IsStride != (Trips != Each.first.end()) ||
        isFixed(Form.Index + Form.Count))
      continue;
    Polynomial Turns = IsStride ? Polynomial::of(*Trips) * Form.Count : 0;
    Polynomial Whole = Form.Index + Turns;
    std::optional<Polynomial> Factor = Polynomial(Each).dividedBy(
        IsStride ? Turns : Polynomial(*Whole.terms().begin()));
    if (!Factor || !isFixed(*Factor) || Each.second < 0)
      continue;
    Polynomial Multiple = *Factor * Whole;
    if (!all_of(Multiple.terms(), [&](const Polynomial::Term &Part) {
          return isFixed(Polynomial(Part)) ||
                 Value.coefficientOf(Part.first) == Part.second;
        }))
      continue;
    Value = Value - Multiple;
    Found.Across = std::max(Found.Across, Form.Across);
    if (!IsStride && Form.Across == Team::None)
      Found.Ranks |= Form.Index == Thread ? ByLane : ByWarp | ByBlock;
    if (Form.NeedsBound)
      Found.NeedBounds.push_back(Whole);
    if (Form.NeedsBound && !IsStride) {
      Found.InGrid = Whole;
      Found.Factor = Found.Factor + *Factor;
    }
    return true;
  }
  return false;
}

std::optional<Item> LaneAlgebra::itemOf(Polynomial Value,
                                        const Guards &Known) const {
  Item Found;
  std::vector<Sharing> Forms = Strides;
  append_range(Forms, Positions);
  // The first threads of a block may each stand for one of its warps.
  for (const Sharing &Form : Positions)
    if (Form.Across == Team::None)
      for (const Polynomial &Index : Known.BelowWarps)
        Forms.push_back(
            {Block * Warps + Index, 0, Team::None, Form.NeedsBound});
  if (Known.HasLowThread)
    Forms.push_back({Thread, 0, Team::None, false});
  for (const Sharing &Form : Forms)
    while (takeOut(Value, Form, Found))
      ;
  if (!all_of(Value.terms(), [&](const Polynomial::Term &Each) {
        return isFixedTerm(Each, Known);
      }))
    return std::nullopt;
  Found.Ranks |= ranksOf(Value) | hasLane(Value) * ByLane;
  return Found;
}

Polynomial LaneAlgebra::fromLaunch(const Polynomial &Value) {
  Polynomial Sum;
  for (const auto &[Atoms, Coefficient] : Value.terms()) {
    Polynomial Product = Coefficient;
    for (Atom Each : Atoms)
      Product = Product * OfLaunch.try_emplace(Each, fixed()).first->second;
    Sum = Sum + Product;
  }
  return Sum;
}

bool LaneAlgebra::excludesSurplus(const Polynomial &Index, const Item &Parts,
                                  const Polynomial &Limit) {
  Polynomial FirstSurplus =
      Index + Parts.Factor * (fromLaunch(Shape.Covered) - Parts.InGrid);
  // Counts and positions are taken not to be negative.
  Polynomial Margin = FirstSurplus - Limit;
  return all_of(Margin.terms(),
                [](const Polynomial::Term &Each) { return Each.second > 0; });
}

std::optional<Team> LaneAlgebra::teamOf(const Polynomial &Stride) const {
  const std::pair<Polynomial, Team> Counts[] = {
      {Blocks * Threads, Team::Grid}, {Blocks * Warps, Team::Grid},
      {Blocks, Team::Grid},           {Width, Team::Warp},
      {Warps * Width, Team::Block},   {Warps, Team::Block}};
  for (const auto &[Count, Among] : Counts)
    if (std::optional<Polynomial> Factor = Stride.dividedBy(Count);
        Factor && isFixed(*Factor))
      return Among;
  return std::nullopt;
}

} // namespace wavelift
