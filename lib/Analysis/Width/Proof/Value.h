// What the proof knows of a value, and of the path on which it is computed.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_VALUE_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_VALUE_H

#include "Positions.h"
#include <array>
#include <memory>

namespace wavelift::width {

/// The operations that give one result in any order and grouping.
enum class Reduction : uint8_t { None, Sum, Product, Xor, And, Or, Min, Max };

/// Whether it makes no difference how often a value takes part.
inline bool ignoresRepeats(Reduction By) { return By >= Reduction::And; }

struct Value {
  enum Kind : uint8_t {
    /// The same function of its items at both widths.
    Data,
    /// One thread's part of a reduction. All parts together are Data.
    Share,
    /// Anything else. It may be computed, but nothing may come of it.
    Junk,
  };

  /// Exact for integers and addresses, and else a name for the value.
  Polynomial Number;
  Kind Is = Data;
  /// By digit, apart from what Number shows.
  std::array<Use, DigitCount> Uses{};
  /// The number of a floating-point constant.
  std::optional<double> Real;

  /// Beyond its limit, the members of the item Padded hold the constant Pad.
  Use Padded = Unused;
  double Pad = 0;

  /// What combines the shares, and in which type.
  Reduction By = Reduction::None;
  const Type *Of = nullptr;
  /// While a loop still adds to a share: the loop's item, and a number that
  /// tells its gatherers apart.
  Use GrowsOver = Unused;
  unsigned Gatherer = 0;
  /// A ballot stands for the count of its bits.
  bool IsBallot = false;

  /// The local or shared variable that it points into, if any.
  const Variable *Base = nullptr;
  /// Names for the arrays that it may point into; none if it may be any.
  std::vector<Polynomial> Arrays;

  /// Where and why it became Junk.
  const Node *Blame = nullptr;
  llvm::StringRef Why;

  bool operator==(const Value &) const = default;
  /// The digits that have this use.
  unsigned digitsWith(Use Wanted) const;
  /// The number, if all threads have the same constant.
  std::optional<double> constant() const;
  /// The constant that it is beyond the limit of an item, if any.
  std::optional<double> padFor(Use Which) const {
    return Padded == Which ? Pad : constant();
  }
};

/// A variable, a scalar part of one, or the contents of a shared array.
struct Cell {
  enum : int64_t { Whole = -1, WarpSlots = -2, LaneSlots = -3 };
  /// Null for the result of an expression or a call.
  const Variable *In = nullptr;
  /// In bytes.
  int64_t Offset = Whole;
  auto operator<=>(const Cell &) const = default;
};

/// What is known on the way to a statement.
struct Path {
  /// All that the conditions depended on.
  Value Control;
  /// The same, but for limits on the GridWarp item. The warps that those leave
  /// out are the last of the grid.
  Value Filter;
  /// For each item within a limit, `Factor * Index` is below the second.
  struct Limit {
    Use Of;
    Polynomial Factor, Below;
  };
  std::vector<Limit> Limits;
  /// Which members of the lane's and the warp's digit are here.
  enum Members : uint8_t { All, First, BelowWarpCount };
  std::array<Members, 2> Has{};
  /// Whether the warps of a block make different numbers of turns.
  bool PartsWarps = false;

  const Limit *limitOf(Use Which) const;
};

/// A load, store or atomic update in memory that other threads can reach.
struct Access {
  std::vector<Polynomial> Arrays;
  /// The address, with the innermost loop's item replaced by its Kind.
  Polynomial Place;
  uint64_t Size = 0;
  bool Writes = false;
  /// Accesses that agree in this may come in any order.
  std::optional<Polynomial> Commutes;
  /// The Kind of the innermost loop's item; 0 outside such loops.
  Polynomial Kind;
  /// How far the address moves with each item, and with all of them. The step
  /// is 0 unless each item has an address of its own.
  Polynomial Step, Span;
  bool SpansBlocks = false;
  /// Whether a barrier has followed that blocks of another size would change.
  bool IsBeforeBarrier = false;

  bool operator==(const Access &) const = default;
};

struct State {
  std::map<Cell, std::shared_ptr<const Value>> Cells;
  Path Known;
  /// Those that no barrier has followed.
  std::vector<std::shared_ptr<const Access>> Open;
  bool IsDead = false;

  void set(Cell Where, Value New) {
    Cells[Where] = std::make_shared<const Value>(std::move(New));
  }
  /// Drops a variable with all its parts.
  void forget(const Variable *Var);
};

} // namespace wavelift::width

#endif
