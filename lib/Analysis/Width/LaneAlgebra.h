// A thread's position in a launch, as polynomials, and the forms in which such
// a position names the same work at every warp size.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_LANEALGEBRA_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_LANEALGEBRA_H

#include "Host/Polynomial.h"
#include "LaunchShape.h"

namespace wavelift {

/// The threads among which some work is shared out.
enum class Team { None, Warp, Block, Grid };

/// A set of the parts of a thread's position.
enum Rank : unsigned { ByLane = 1, ByWarp = 2, ByBlock = 4 };

/// What the conditions around a statement have shown.
struct Guards {
  /// The items that were compared with a limit.
  std::vector<Polynomial> Bounded;
  /// The values that are less than the number of warps in the block.
  std::vector<Polynomial> BelowWarps;
  /// Whether the lane, or also the thread's index, is less than 32.
  bool HasLowLane = false;
  bool HasLowThread = false;
};

/// An index that ranges over the same values at every width.
struct Item {
  /// The threads that have different values of it.
  Team Across = Team::None;
  /// The Ranks that it depends on besides.
  unsigned Ranks = 0;
  /// Its parts that do so only up to a limit.
  std::vector<Polynomial> NeedBounds;
  /// The one of those that counts the members of a rounded-up grid, if any, and
  /// what it is multiplied by.
  Polynomial InGrid, Factor;
};

class LaneAlgebra {
public:
  explicit LaneAlgebra(const LaunchShape &Shape);

  /// A new unknown that does not depend on the width.
  Polynomial fixed() { return Polynomial::of(Next += 2); }
  /// A new count of a loop's trips, where the stride depends on the width.
  Polynomial trips() { return Polynomial::of((Next += 2) + 1); }
  static bool isFixed(const Polynomial &Value);
  static bool hasLane(const Polynomial &Value) { return Value.has(LaneAtom); }

  /// The Ranks that a value depends on although it is fixed.
  static unsigned ranksOf(const Polynomial &Value) {
    return Value.has(FixedWarpAtom) * ByWarp |
           Value.has(FixedBlockAtom) * ByBlock;
  }
  static bool hasTrips(const Polynomial &Value);

  /// The value of a Builtin node.
  Polynomial builtin(llvm::StringRef Name);
  /// The quotient and the remainder by the warp size, if they are known.
  std::optional<std::pair<Polynomial, Polynomial>>
  splitByWidth(const Polynomial &Value) const;
  std::optional<Item> itemOf(Polynomial Value, const Guards &Known) const;
  /// A value in the launch's unknowns, in the kernel's.
  Polynomial fromLaunch(const Polynomial &Value);
  /// Whether `Index < Limit` fails in all the threads that only the rounding of
  /// the grid adds, whose number depends on the width.
  bool excludesSurplus(const Polynomial &Index, const Item &Parts,
                       const Polynomial &Limit);
  /// The team that a loop with this stride shares its trips among.
  std::optional<Team> teamOf(const Polynomial &Stride) const;

  enum : Atom {
    WidthAtom,
    LaneAtom,
    WarpAtom,
    WarpsAtom,
    BlockAtom,
    BlocksAtom,
    HalfAtom,
    StepAtom,
    SlotAtom,
    MixedAtom,
    // From here on even atoms are fixed, and odd ones count trips.
    FixedWarpAtom = 16,
    FixedBlockAtom = 18,
    FixedSlotAtom = 20,
    FirstFree = 22
  };
  const Polynomial Width = Polynomial::of(WidthAtom);
  const Polynomial Lane = Polynomial::of(LaneAtom);
  const Polynomial HalfWidth = Polynomial::of(HalfAtom);
  /// The distance between the lanes that a step of a reduction combines.
  const Polynomial TreeStep = Polynomial::of(StepAtom);
  /// The counter of a loop over the block's warps.
  Polynomial Slot;
  /// Depends on the width in some other way.
  const Polynomial Mixed = Polynomial::of(MixedAtom);
  /// The warp's index in its block, their number, and the same for the grid.
  Polynomial Warp, Warps, Block, Blocks;
  /// `threadIdx.x` and `blockDim.x`.
  Polynomial Thread, Threads;
  /// Set once the kernel is seen to stride over the rows of its block. It is
  /// then written for any number of them.
  bool TakesAnyRows = false;

private:
  /// The members of a team take turns: member Index takes every Count-th item.
  struct Sharing {
    Polynomial Index;
    Polynomial Count;
    Team Across;
    bool NeedsBound;
  };

  bool isFixedTerm(const Polynomial::Term &Each, const Guards &Known) const;
  bool takeOut(Polynomial &Value, const Sharing &Form, Item &Found) const;

  const LaunchShape &Shape;
  std::vector<Sharing> Strides, Positions;
  llvm::StringMap<Polynomial> Others;
  std::map<Atom, Polynomial> OfLaunch;
  Atom Next = FirstFree;
};

} // namespace wavelift

#endif
