#include "Positions.h"

using namespace llvm;

namespace wavelift::width {

namespace {
enum : Atom {
  WidthAtom,
  HalfAtom,
  WarpsAtom,
  BlocksAtom,
  LaneAtom,
  WarpAtom,
  BlockAtom,
  // From here on even atoms are the same at both widths, and odd ones count
  // turns.
  OwnWarpAtom = 8,
  OwnBlockAtom = 10,
};
} // namespace

static bool isFixedAtom(Atom Each) {
  return Each >= OwnWarpAtom && Each % 2 == 0;
}

Polynomial coefficientOf(const Polynomial &Value, const Polynomial &Lead) {
  Polynomial Sum;
  for (const Polynomial::Term &Each : Value.terms())
    Sum = Sum + Polynomial(Each).dividedBy(Lead).value_or(0);
  return Sum;
}

bool isPositive(const Polynomial &Value) {
  return Value != 0 && all_of(make_second_range(Value.terms()),
                              [](int64_t N) { return N > 0; });
}

bool Positions::isKept(unsigned Which) const {
  if (Which == WarpDigit)
    return Shape.Block == LaunchShape::SameWarps;
  return Which == BlockDigit && Shape.Block != LaunchShape::Rescaled &&
         Shape.Grid == LaunchShape::SameBlocks;
}

bool Positions::keepsThreads() const {
  return Shape.Block == LaunchShape::SameThreads && !Shape.HasWarpRows;
}

Positions::Positions(const LaunchShape &Shape)
    : Width(Polynomial::of(WidthAtom)), HalfWidth(Polynomial::of(HalfAtom)),
      Lane(Polynomial::of(LaneAtom)), Items(FirstDealt), Shape(Shape),
      Next(OwnBlockAtom) {
  Warps = isKept(WarpDigit) ? Shape.Warps : Polynomial::of(WarpsAtom);
  Warp = Warps == 1
             ? 0
             : Polynomial::of(isKept(WarpDigit) ? OwnWarpAtom : WarpAtom);
  Block = Polynomial::of(isKept(BlockDigit) ? OwnBlockAtom : BlockAtom);
  Blocks = isKept(BlockDigit) ? unknown() : Polynomial::of(BlocksAtom);
  Thread = Shape.HasWarpRows ? Lane : Warp * Width + Lane;
  Threads = Shape.HasWarpRows ? Width : Warps * Width;
  addItems();
}

void Positions::addItems() {
  const unsigned OfLane = bitOf(LaneDigit), OfBlock = bitOf(BlockDigit),
                 OfWarp = Warps == 1 ? 0 : bitOf(WarpDigit),
                 OfThread = OfLane | (Shape.HasWarpRows ? 0 : OfWarp);
  const Polynomial InGrid = Block * Threads + Thread,
                   WarpInGrid = Block * Warps + Warp;
  Teams = {{InGrid, Blocks * Threads, OfThread | OfBlock},
           {Warp * Width + Lane, Warps * Width, OfLane | OfWarp},
           {Lane, Width, OfLane},
           {WarpInGrid, Blocks * Warps, OfWarp | OfBlock},
           {Warp, Warps, OfWarp},
           {Block, Blocks, OfBlock}};
  for (Team &Each : Teams)
    Each.Kind = turns();

  Items[LowLane] = {Lane, Lane, OfLane, 32};
  Items[OwnThread] = {Thread, keepsThreads() ? Warp * Width : 0, OfThread};
  Items[OwnWarp].Digits = OfWarp;
  Items[OwnBlock].Digits = OfBlock;
  Items[MovedShare] = {Lane, 0, OfLane, Warps};
  // A grid that is rounded up has every item below the count that it covers.
  Polynomial Covered = fromLaunch(Shape.Covered);
  if (Shape.Grid == LaunchShape::CoversThreads)
    Items[GridThread] = {InGrid, Block * Threads, OfThread | OfBlock, Covered};
  if (Shape.Grid == LaunchShape::CoversWarps)
    Items[GridWarp] = {WarpInGrid, Block * Warps, OfWarp | OfBlock, Covered};
  if (Shape.Block != LaunchShape::Rescaled)
    return;
  Items[GridWarp] = {WarpInGrid, Block * Warps, OfWarp | OfBlock};
  Items[MovedGridWarp] = {Block * Warps + Lane, Block * Warps, OfLane | OfBlock,
                          Polynomial::of(HalfAtom)};
}

Polynomial Positions::unknownFor(StringRef Operation, const Polynomial &A,
                                 const Polynomial &B) {
  for (const auto &[Name, Left, Right, Result] : Named)
    if (Name == Operation && Left == A && Right == B)
      return Result;
  return std::get<3>(Named.emplace_back(Operation, A, B, unknown()));
}

std::optional<Polynomial> Positions::builtin(StringRef Name) {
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
  if (Name.starts_with("blockIdx.") || Name.starts_with("gridDim."))
    return unknownFor(Name);
  return std::nullopt;
}

Polynomial Positions::fromLaunch(const Polynomial &Value) {
  Polynomial Sum;
  for (const auto &[Atoms, Coefficient] : Value.terms()) {
    Polynomial Product = Coefficient;
    for (Atom Each : Atoms)
      Product = Product * unknownFor("launch", Each);
    Sum = Sum + Product;
  }
  return Sum;
}

bool Positions::isSteady(const Polynomial &Value) const {
  return all_of(make_first_range(Value.terms()), [&](const auto &Atoms) {
    auto Count = [&](Atom Which) { return size_t(count(Atoms, Which)); };
    size_t Steady = count_if(Atoms, isFixedAtom);
    if (keepsThreads())
      Steady += 2 * std::min(Count(WidthAtom), Count(WarpsAtom));
    if (TakesAnyRows)
      Steady += Count(WarpAtom) + Count(WarpsAtom);
    return Steady == Atoms.size();
  });
}

bool Positions::falls(const Polynomial &Value) {
  auto Rises = [](Atom Each) { return Each >= LaneAtom && !isFixedAtom(Each); };
  return any_of(Value.terms(), [&](const Polynomial::Term &Each) {
    return Each.second < 0 && any_of(Each.first, Rises);
  });
}

bool Positions::hasLane(const Polynomial &Value) { return Value.has(LaneAtom); }

Polynomial Positions::inFirstWarp(const Polynomial &Value) const {
  return Warp == 0 ? Value : Value - coefficientOf(Value, Warp) * Warp;
}

std::optional<std::pair<Polynomial, Polynomial>>
Positions::divideByWidth(const Polynomial &Value) const {
  if (Value == Threads + Width - 1)
    return std::pair(*Threads.dividedBy(Width), Width - 1);
  Polynomial Remainder = Value.coefficientOf({LaneAtom}) == 1 ? Lane : 0;
  Polynomial Multiple = Value - Remainder, Quotient;
  for (const Polynomial::Term &Each : Multiple.terms()) {
    std::optional<Polynomial> Part = Polynomial(Each).dividedBy(Width);
    // The block's size may be written as a constant.
    if (!Part && keepsThreads())
      if (auto WholeBlocks = Polynomial(Each).dividedBy(Shape.Threads))
        Part = *WholeBlocks * Warps;
    if (!Part || hasLane(*Part) || Each.second < 0)
      return std::nullopt;
    Quotient = Quotient + *Part;
  }
  return std::pair(Quotient, Remainder);
}

/// Moves the multiple of an item out of the rest. False if that is no steady
/// multiple.
bool Positions::takeOut(Parts &From, Use Which) const {
  const Item &Wanted = Items[Which];
  Polynomial Factor = coefficientOf(From.Rest, Wanted.Lead);
  if (Factor == 0)
    return true;
  From.Rest = From.Rest - Factor * Wanted.Index;
  From.Multiples.emplace_back(Which, Factor);
  return isSteady(Factor);
}

std::optional<Parts> Positions::split(Polynomial Value,
                                      ArrayRef<Use> Dealt) const {
  Parts Common{{}, std::move(Value)};
  if (!all_of(Dealt, [&](Use Each) { return takeOut(Common, Each); }))
    return std::nullopt;
  for (Use InGrid : {Unused, GridThread, GridWarp, MovedGridWarp})
    for (Use InBlock : {Unused, OwnThread, LowLane}) {
      Parts Found = Common;
      if (!takeOut(Found, InGrid) || !takeOut(Found, InBlock) ||
          !isSteady(Found.Rest))
        continue;
      for (auto [Which, Own] :
           {std::pair(OwnWarp, OwnWarpAtom), std::pair(OwnBlock, OwnBlockAtom)})
        if (Found.Rest.has(Own) ||
            any_of(make_second_range(Found.Multiples),
                   [&](const Polynomial &Factor) { return Factor.has(Own); }))
          Found.Multiples.emplace_back(Which, 0);
      return Found;
    }
  return std::nullopt;
}

} // namespace wavelift::width
