// Takes each extent of a launch as a polynomial in the warp size w, and tries
// the few forms whose change from 32 to 64 lanes is understood. This one has
// four warps in a block, and a thread for each item:
//
//   k<<<(n + 4 * w - 1) / (4 * w), 4 * w>>>

#include "LaunchShape.h"
#include "Host/HostValues.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr int64_t MostLanes = 64;

class Planner {
public:
  Planner(const Program &Code, const HostLaunch &Launch,
          ArrayRef<WidthSource> Sources)
      : Flow(Code.facts<findHostFlow>()), Launch(Launch),
        Values(Code, Flow, Sources) {}

  LaunchPlan run();

private:
  bool isFixed(const Polynomial &Value) const { return Values.isFixed(Value); }
  void reject(const Node *Where, const Twine &Why);
  std::optional<int64_t> threadsIn(const Polynomial &Warps) const;
  void planBlock(const Polynomial &X, const Polynomial &Y);
  void rescale(int64_t Warps);
  void planGrid(const Polynomial &Blocks, const Polynomial &BlockX,
                const Polynomial &BlockY);
  void findOverlaps();

  const HostFlow &Flow;
  const HostLaunch &Launch;
  HostValues Values;
  const Polynomial &Width = Values.width();
  LaunchPlan Plan;
  /// The constants that count the block's warps.
  std::vector<const Node *> Counts;
};

void Planner::reject(const Node *Where, const Twine &Why) {
  if (!Plan.Obstacle)
    Plan.Obstacle = Note{(Where ? Where : Launch.Site)->Site, Why.str()};
}

/// The constant whose quotient by the warp size this is, or is at most.
std::optional<int64_t> Planner::threadsIn(const Polynomial &Warps) const {
  const Meaning *Is = Values.meaningOf(Warps);
  if (Is && Is->Is == Meaning::Capped)
    return threadsIn(Is->A);
  if (!Is || Is->Is != Meaning::Quotient || Is->B != Width)
    return std::nullopt;
  return Is->A.constant();
}

void Planner::rescale(int64_t Warps) {
  const Node *Grid = Launch.Grid;
  ArrayRef<Store> Stores = Flow.storesTo(
      {Launch.Parameters.Declared, Launch.Parameters.Key, "gridDim"});
  if (!Grid && Stores.size() == 1 && !Stores[0].Axis)
    Grid = Stores[0].Value;
  bool IsEditable = Grid && Grid->SiteIsExact && !Counts.empty();
  for (const Node *Count : Counts) {
    IsEditable &= Count->SiteIsExact && Count->Site == Counts.front()->Site;
    if (IsEditable)
      Plan.Repairs = {
          {WidthRepair::BlockWarps, Count->Site, Warps, {Grid->Site}}};
  }
  Plan.IsTooLarge = true;
  if (!IsEditable)
    reject(Launch.Block, "this block has too many threads at 64 lanes");
}

void Planner::planBlock(const Polynomial &X, const Polynomial &Y) {
  LaunchShape &Shape = Plan.Shape;
  std::optional<int64_t> Rows = Y.constant(), Threads = X.constant();
  std::optional<Polynomial> PerRow = X.dividedBy(Width);
  if (Threads && isFixed(Y)) {
    Shape.Threads = *Threads;
    Plan.IsPartlyFilled = *Threads * Rows.value_or(0) % MostLanes == 32;
    Plan.HasNarrowRows = *Threads == 32 && Rows != 1;
    if (*Threads % MostLanes || Rows != 1)
      reject(Launch.Block,
             "this block is not made of whole 64-lane wavefronts");
    return;
  }
  Shape.HasWarpRows = PerRow == 1 && Rows != 1;
  if (!PerRow || (!Shape.HasWarpRows && Rows != 1))
    return reject(Launch.Block,
                  "this block's size is not a known multiple of the warp size");
  const Polynomial &Warps = Shape.HasWarpRows ? Y : *PerRow;
  const Meaning *Is = Values.meaningOf(Warps);
  std::optional<int64_t> Count = Warps.constant(), Most = threadsIn(Warps);
  if (Count > 0 && Count <= MostThreads / MostLanes) {
    Shape.Block = LaunchShape::SameWarps;
    Shape.Warps = *Count;
    Shape.Threads = *Count * MostLanes;
  } else if ((Count > 0 && Count <= MostThreads / 32) ||
             (Is && Is->Is == Meaning::Fitted)) {
    Shape.Block = LaunchShape::Rescaled;
    Shape.Threads = MostThreads;
    if (Count)
      rescale(*Count);
  } else if (Most && *Most % MostLanes == 0 &&
             (Shape.HasWarpRows || Is->Is == Meaning::Quotient)) {
    Shape.Threads = *Most;
    Shape.FitsRowsToData = Is->Is == Meaning::Capped;
  } else {
    reject(Launch.Block, "this block may have too many threads at 64 lanes");
  }
}

void Planner::planGrid(const Polynomial &Blocks, const Polynomial &BlockX,
                       const Polynomial &BlockY) {
  if (isFixed(Blocks))
    return;
  // Either (n + d - 1) / d, or (n - 1) / d + 1.
  bool AddsOne = Blocks.coefficientOf({}) == 1;
  const Meaning *Is = Values.meaningOf(AddsOne ? Blocks - 1 : Blocks);
  if (Is && Is->Is == Meaning::Quotient &&
      isFixed(AddsOne ? Is->A : Is->A - Is->B) &&
      Plan.Shape.Block != LaunchShape::Rescaled) {
    bool HasRows = Plan.Shape.HasWarpRows;
    Plan.Shape.Covered = (AddsOne ? Is->A : Is->A - Is->B) + 1;
    if (Is->B == BlockX && Plan.Shape.Block == LaunchShape::SameWarps) {
      Plan.Shape.Grid = LaunchShape::CoversThreads;
      return;
    }
    if (HasRows ? Is->B == BlockY
                : Plan.Shape.Block == LaunchShape::SameThreads &&
                      threadsIn(Is->B) == Plan.Shape.Threads) {
      Plan.Shape.Grid = LaunchShape::CoversWarps;
      return;
    }
  }
  reject(Launch.Grid, "this grid depends on the warp size, but is not rounded "
                      "up to cover the same items at every width");
}

/// The pointer that an argument is, or that it adds an offset to.
const Node &arrayOf(const Node &Argument) {
  const Node &N = withoutCasts(Argument);
  if (N.Op == Operator::AddressOf && N[0]->Kind == NodeKind::Index)
    return arrayOf(*(*N[0])[0]);
  if (N.Kind != NodeKind::Binary || N.Op > Operator::Sub)
    return N;
  return arrayOf(*N[N[0]->Of->Element ? 0 : 1]);
}

void Planner::findOverlaps() {
  std::map<std::string, std::pair<const Variable *, std::string>> Arrays;
  for (auto [Parameter, Argument] :
       zip(Launch.Kernel->Parameters, Launch.Site->arguments())) {
    if (Parameter->Of->Kind != TypeKind::Pointer)
      continue;
    // A variable that is set once stands for what it is set to.
    const Node *Array = &arrayOf(*Argument);
    ArrayRef<Store> Stores = Flow.storesTo(Flow.locationOf(*Array));
    if (Array->Var && Stores.size() == 1 && Stores[0].Value &&
        arrayOf(*Stores[0].Value).Kind != NodeKind::Literal &&
        arrayOf(*Stores[0].Value).Kind != NodeKind::Call)
      Array = &arrayOf(*Stores[0].Value);
    std::string Text = dump(withoutCasts(*Argument));
    auto [Known, IsNew] = Arrays.try_emplace(dump(*Array), Parameter, Text);
    if (!IsNew)
      Plan.Shape.Overlaps.push_back(
          {Known->second.first, Parameter, Known->second.second == Text});
  }
}

LaunchPlan Planner::run() {
  SmallVector<Polynomial, 3> Grid, Block;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Grid.push_back(Values.extent(Launch, Launch.Grid, "gridDim", Axis));
  // A count that the grid is computed from cannot change under it.
  std::vector<const Node *> GridCounts = Values.takeCounts();
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Block.push_back(Values.extent(Launch, Launch.Block, "blockDim", Axis));
  Counts = Values.takeCounts();
  planBlock(Block[0], Block[1]);
  planGrid(Grid[0], Block[0], Block[1]);
  if (Block[2] != 1 || !isFixed(Grid[1]) || !isFixed(Grid[2]))
    reject(nullptr, "this launch has a shape that is not understood");
  for (const Node *Count : GridCounts)
    if (!Plan.Repairs.empty() && is_contained(Counts, Count))
      reject(Launch.Grid,
             "this grid is computed from a block that must shrink");
  if (Launch.Site->Kind == NodeKind::Launch && Launch.Kernel) {
    findOverlaps();
    for (auto [Parameter, Argument] :
         zip(Launch.Kernel->Parameters, Launch.Site->arguments())) {
      if (Argument->Of->Kind != TypeKind::Integer &&
          Argument->Of->Kind != TypeKind::Floating && !isDim3(*Argument))
        continue;
      Polynomial Value = Values.evaluate(*Argument);
      if (Value == Width)
        Plan.Shape.WidthParameters.push_back(Parameter);
      else if (!isFixed(Value) || isDim3(*Argument))
        reject(Argument, "this argument depends on the warp size");
      else if (Plan.Shape.Grid != LaunchShape::SameBlocks &&
               Argument->Of->Kind == TypeKind::Integer)
        Plan.Shape.Arguments.emplace_back(Parameter, Value);
    }
  }
  if (Values.isExhausted())
    reject(nullptr, "this launch is too intricate to follow");
  Plan.WidthReads = Values.widthReads();
  Plan.Inputs = Values.inputs();
  return std::move(Plan);
}

} // namespace

LaunchPlan planLaunch(const Program &Code, const HostLaunch &Launch,
                      ArrayRef<WidthSource> Sources) {
  return Planner(Code, Launch, Sources).run();
}

} // namespace wavelift
