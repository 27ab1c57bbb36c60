// Evaluates each extent as a polynomial in the warp size and in the values that
// do not depend on it, and then tries the few forms whose change is understood.

#include "LaunchShape.h"
#include "Polynomial.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr int64_t MostThreads = 1024, MostLanes = 64;
constexpr unsigned MostSteps = 2000, MostDepth = 100;

/// What an atom stands for. The first is the warp size.
struct Meaning {
  enum {
    Width,
    Fixed,    ///< Anything that does not depend on the warp size.
    Quotient, ///< A / B
    Capped,   ///< The lesser of a fixed value and the quotient A.
    Fitted,   ///< `wavelift::warps_per_block(A)`
    Unknown,
  } Is;
  Polynomial A, B;
  Place Key;

  bool operator==(const Meaning &) const = default;
};

bool isThreadLimit(const Node &N) {
  return N.Name.ends_with_insensitive("maxThreadsPerBlock") ||
         N.Name.ends_with("MAX_THREADS_PER_BLOCK");
}

class Planner {
public:
  Planner(const Program &Code, const HostLaunch &Launch,
          ArrayRef<WidthSource> Sources)
      : Code(Code), Flow(Code.facts<findHostFlow>()), Launch(Launch),
        Sources(Sources) {}

  LaunchPlan run();

private:
  Polynomial atom(Meaning New);
  const Meaning *meaningOf(const Polynomial &Value) const;
  bool isFixed(const Polynomial &Value) const {
    return !Value.hasAtom(
        [&](Atom A) { return Atoms[A].Is != Meaning::Fixed; });
  }
  bool isSource(const Node &N) const {
    return any_of(Sources, [&](const WidthSource &S) { return S.Value == &N; });
  }

  Polynomial evaluate(const Node &N, unsigned Axis = 0);
  Polynomial compute(const Node &N, unsigned Axis);
  Polynomial arithmetic(const Node &N);
  Polynomial call(const Node &N, unsigned Axis);
  Polynomial opaque(const Node &N);
  Polynomial load(Place From, unsigned Axis);
  Polynomial stored(const Store &Each, unsigned Axis);
  Polynomial extent(const Node *Written, StringRef Field, unsigned Axis);

  void doubt(const Node *Where, const Twine &Why);
  std::optional<int64_t> threadsIn(const Polynomial &Warps) const;
  void planBlock(const Polynomial &X, const Polynomial &Y);
  void rescale(int64_t Warps);
  void planGrid(const Polynomial &Blocks, const Polynomial &BlockX,
                const Polynomial &BlockY);

  const Program &Code;
  const HostFlow &Flow;
  const HostLaunch &Launch;
  ArrayRef<WidthSource> Sources;
  LaunchPlan Plan;
  std::vector<Meaning> Atoms = {{Meaning::Width}};
  const Polynomial Width = Polynomial::of(0);
  DenseMap<const Variable *, Polynomial> Arguments;
  SmallVector<Place> Loading;
  unsigned Steps = 0, Depth = 0;
  unsigned FixedLoads = 0;
  bool HasInexactRead = false;
  /// The constants that count the block's warps, as found so far.
  std::vector<const Node *> Counts;
};

Polynomial Planner::atom(Meaning New) {
  auto Known = find(Atoms, New);
  if (Known == Atoms.end())
    Known = Atoms.insert(Known, std::move(New));
  return Polynomial::of(Known - Atoms.begin());
}

const Meaning *Planner::meaningOf(const Polynomial &Value) const {
  for (auto [Index, Each] : enumerate(Atoms))
    if (Value == Polynomial::of(Index))
      return &Each;
  return nullptr;
}

Polynomial Planner::stored(const Store &Each, unsigned Axis) {
  if (Each.Value)
    return evaluate(*Each.Value, Each.Axis ? 0 : Axis);
  if (isSource(*Each.Site))
    return Width;
  const Node *Query = Each.Site->Parent;
  if (Query && Query->Name.ends_with("DeviceGetAttribute") &&
      Query->Children.size() == 4 && isThreadLimit(*(*Query)[2]))
    return MostThreads;
  bool IsFixed = Each.Site->Kind != NodeKind::Assign ||
                 isFixed(evaluate(*(*Each.Site)[1]));
  return atom(
      {IsFixed ? Meaning::Fixed : Meaning::Unknown, {}, {}, {Each.Site->Site}});
}

Polynomial Planner::load(Place From, unsigned Axis) {
  bool Carries = any_of(Sources, [&](const WidthSource &Source) {
    return Source.Carriers.contains(From);
  });
  Meaning Opaque{Carries ? Meaning::Unknown : Meaning::Fixed, Axis, {}, From};
  const Function *Owner = Flow.ownerOf(From);
  // A fixed value is followed only a short way, in the hope of a constant.
  bool IsFar = !Carries && (FixedLoads > 3 || Flow.storesTo(From).size() > 6);
  SaveAndRestore Deeper(FixedLoads, FixedLoads + !Carries);
  if (IsFar || is_contained(Loading, From) ||
      (Owner && any_of(Code.occurrences(Code.text(Owner->Where)),
                       [&](TokenRef At) { return isOutOfView(Code, At); })))
    return atom(Opaque);
  SmallVector<Store> Stores;
  for (const Store &Each : Flow.storesTo(From))
    if (Each.Axis.value_or(Axis) == Axis)
      Stores.push_back(Each);
  // A zero, or a dim3's default, only holds the place until the real value.
  auto IsPlaceholder = [&](const Store &Each) {
    const Node *Value = Each.Value;
    if (!Value || Each.Site->Kind == NodeKind::Assign || Owner)
      return false;
    if (!isDim3(*Value))
      return Value->IsConstant && Value->Value == 0;
    return Value->Kind == NodeKind::Call && Value->IsImplicit &&
           (*Value)[1]->IsImplicit && Each.Site->Parent &&
           any_of(Stores, [&](const Store &Other) {
             return Other.Site->Parent == Each.Site->Parent->Parent;
           });
  };
  SmallVector<Polynomial> Values;
  Loading.push_back(From);
  for (const Store &Each : Stores)
    if (Stores.size() == 1 || !IsPlaceholder(Each))
      Values.push_back(stored(Each, Axis));
  Loading.pop_back();
  if (!Values.empty() && all_equal(Values))
    return Values.front();
  if (all_of(Values, [&](const Polynomial &Each) { return isFixed(Each); }))
    Opaque.Is = Meaning::Fixed;
  return atom(Opaque);
}

Polynomial Planner::opaque(const Node &N) {
  bool AllFixed =
      FixedLoads || all_of(N.Children, [&](const Node *Child) {
        return !Child || !Child->isExpression() || isFixed(evaluate(*Child));
      });
  return atom({AllFixed ? Meaning::Fixed : Meaning::Unknown, {}, {}, {N.Site}});
}

Polynomial Planner::arithmetic(const Node &N) {
  Polynomial A = evaluate(*N[0]), B = evaluate(*N[1]);
  std::optional<int64_t> Left = A.constant(), Right = B.constant();
  if (N.Op == Operator::Add || N.Op == Operator::Sub)
    return N.Op == Operator::Add ? A + B : A - B;
  if (N.Op == Operator::Mul && !A.isHuge() && !B.isHuge()) {
    if ((A == Width && Right) || (B == Width && Left))
      Counts.push_back(N[Left ? 0 : 1]);
    return A * B;
  }
  bool AllFixed = isFixed(A) && isFixed(B);
  if (AllFixed && N.IsConstant)
    return N.Value;
  if (N.Op == Operator::Div && N.Of->Kind == TypeKind::Integer) {
    if (Left && Right > 0)
      return *Left / *Right;
    if (std::optional<Polynomial> Exact = A.dividedBy(B))
      return *Exact;
    return atom({AllFixed ? Meaning::Fixed : Meaning::Quotient, A, B});
  }
  return atom({AllFixed ? Meaning::Fixed : Meaning::Unknown, {}, {}, {N.Site}});
}

Polynomial Planner::call(const Node &N, unsigned Axis) {
  ArrayRef<const Node *> Operands = N.arguments();
  if (N.Name == "dim3::dim3" && Operands.size() == 3) {
    Polynomial Extent = evaluate(*Operands[Axis]);
    if (Axis == 1 && Extent.constant() > 1)
      Counts.push_back(Operands[Axis]);
    return Extent;
  }
  if (N.Name == "wavelift::rescale_grid")
    return evaluate(*Operands[0], Axis);
  if (N.Name == "wavelift::warps_per_block")
    return atom({Meaning::Fitted, evaluate(*Operands[0])});
  if (isMinimum(N)) {
    Polynomial A = evaluate(*Operands[0]), B = evaluate(*Operands[1]);
    if (isFixed(A) != isFixed(B))
      return atom({Meaning::Capped, isFixed(A) ? B : A, {}, {N.Site}});
  }
  const Function *F = Code.definitionOf(N.Callee);
  if (const Node *Formula = formulaOf(F)) {
    DenseMap<const Variable *, Polynomial> Bound;
    for (auto [Parameter, Operand] : zip(F->Parameters, Operands))
      Bound[Parameter] = evaluate(*Operand);
    SaveAndRestore Inlined(Arguments, std::move(Bound));
    return evaluate(*Formula);
  }
  Place Result = Flow.placeOf(N);
  return Result ? load(Result, Axis) : opaque(N);
}

Polynomial Planner::compute(const Node &N, unsigned Axis) {
  if (isSource(N))
    return Width;
  if (N.Kind == NodeKind::Member && isThreadLimit(N) &&
      N[0]->Of->Name == "cudaDeviceProp")
    return MostThreads;
  if (N.Kind == NodeKind::Cast)
    return evaluate(*N[0], Axis);
  if (N.Kind == NodeKind::Binary)
    return arithmetic(N);
  if (N.Kind == NodeKind::Call)
    return call(N, Axis);
  if (std::optional<unsigned> Field = axisOf(N))
    return evaluate(*N[0], *Field);
  if (auto Bound = Arguments.find(N.Var); Bound != Arguments.end())
    return Bound->second;
  Polynomial Value = Flow.placeOf(N) ? load(Flow.placeOf(N), Axis) : opaque(N);
  return N.IsConstant && isFixed(Value) ? N.Value : Value;
}

Polynomial Planner::evaluate(const Node &N, unsigned Axis) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MostDepth)
    Steps = MostSteps;
  if (++Steps > MostSteps)
    return atom({Meaning::Unknown});
  Plan.Inputs.insert(N.Site);
  std::set<Range> Before = Plan.WidthReads;
  Polynomial Value = compute(N, Axis);
  bool IsRead = N.Kind == NodeKind::VariableRef ||
                (N.Kind == NodeKind::Member && !axisOf(N)) || isSource(N);
  if (IsRead && Value == Width && !isDim3(N) && !Arguments.contains(N.Var)) {
    Plan.WidthReads = std::move(Before);
    Plan.WidthReads.insert(N.Site);
    HasInexactRead |= !N.SiteIsExact;
  }
  return Value;
}

Polynomial Planner::extent(const Node *Written, StringRef Field,
                           unsigned Axis) {
  if (Written)
    return Axis == 0 || isDim3(*Written) ? evaluate(*Written, Axis) : 1;
  return load({Launch.Parameters.Declared, Launch.Parameters.Key, Field}, Axis);
}

void Planner::doubt(const Node *Where, const Twine &Why) {
  if (!Plan.Doubt)
    Plan.Doubt = Note{(Where ? Where : Launch.Site)->Site, Why.str()};
}

/// The constant whose quotient by the warp size this is, or is at most.
std::optional<int64_t> Planner::threadsIn(const Polynomial &Warps) const {
  const Meaning *Is = meaningOf(Warps);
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
    doubt(Launch.Block, "this block has too many threads at 64 lanes");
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
      doubt(Launch.Block, "this block is not made of whole 64-lane wavefronts");
    return;
  }
  Shape.HasWarpRows = PerRow == 1 && Rows != 1;
  if (!PerRow || (!Shape.HasWarpRows && Rows != 1))
    return doubt(Launch.Block,
                 "this block's size is not a known multiple of the warp size");
  const Polynomial &Warps = Shape.HasWarpRows ? Y : *PerRow;
  const Meaning *Is = meaningOf(Warps);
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
  } else {
    doubt(Launch.Block, "this block may have too many threads at 64 lanes");
  }
}

void Planner::planGrid(const Polynomial &Blocks, const Polynomial &BlockX,
                       const Polynomial &BlockY) {
  if (isFixed(Blocks))
    return;
  // Either (n + d - 1) / d, or (n - 1) / d + 1.
  bool AddsOne = Blocks.coefficientOf({}) == 1;
  const Meaning *Is = meaningOf(AddsOne ? Blocks - 1 : Blocks);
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
  doubt(Launch.Grid, "this grid depends on the warp size, but is not rounded "
                     "up to cover the same items at every width");
}

LaunchPlan Planner::run() {
  SmallVector<Polynomial, 3> Grid, Block;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Grid.push_back(extent(Launch.Grid, "gridDim", Axis));
  // A count that the grid is computed from cannot change under it.
  std::vector<const Node *> GridCounts = std::exchange(Counts, {});
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Block.push_back(extent(Launch.Block, "blockDim", Axis));
  planBlock(Block[0], Block[1]);
  planGrid(Grid[0], Block[0], Block[1]);
  if (Block[2] != 1 || !isFixed(Grid[1]) || !isFixed(Grid[2]))
    doubt(nullptr, "this launch has a shape that is not understood");
  for (const Node *Count : GridCounts)
    if (!Plan.Repairs.empty() && is_contained(Counts, Count))
      doubt(Launch.Grid, "this grid is computed from a block that must shrink");
  if (Launch.Site->Kind == NodeKind::Launch && Launch.Kernel) {
    for (auto [Parameter, Argument] :
         zip(Launch.Kernel->Parameters, Launch.Site->arguments())) {
      if (Argument->Of->Kind != TypeKind::Integer &&
          Argument->Of->Kind != TypeKind::Floating && !isDim3(*Argument))
        continue;
      Polynomial Value = evaluate(*Argument);
      if (Value == Width)
        Plan.Shape.WidthParameters.push_back(Parameter);
      else if (!isFixed(Value) || isDim3(*Argument))
        doubt(Argument, "this argument depends on the warp size");
      else if (Plan.Shape.Grid != LaunchShape::SameBlocks &&
               Argument->Of->Kind == TypeKind::Integer)
        Plan.Shape.Arguments.emplace_back(Parameter, Value);
    }
  }
  if (Steps > MostSteps)
    doubt(nullptr, "this launch is too intricate to follow");
  if (HasInexactRead || Steps > MostSteps)
    Plan.WidthReads.clear();
  return std::move(Plan);
}

} // namespace

LaunchPlan planLaunch(const Program &Code, const HostLaunch &Launch,
                      ArrayRef<WidthSource> Sources) {
  return Planner(Code, Launch, Sources).run();
}

} // namespace wavelift
