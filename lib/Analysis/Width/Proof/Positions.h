// A thread's position in a launch, as polynomials, and the items that such a
// position may name.
//
// A position has digits: the lane, the warp, the block, and the turn of each
// loop whose stride depends on the width. An item is an index that is built
// from some of them, and that counts from 0 without gaps or repeats:
//
//   lane + turn * warpSize       the lanes of a warp take turns
//   block * threads + thread     the grid has a thread for each
//   block * warps + warp         the grid has a warp for each
//
// So each value of an item belongs to exactly one combination of its digits, at
// either width. Only how far it counts may differ, and then it needs a limit.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_POSITIONS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_POSITIONS_H

#include "Width/LaunchShape.h"

namespace wavelift::width {

enum Digit : uint8_t {
  LaneDigit,
  WarpDigit,
  BlockDigit,
  FirstTurnDigit,
  DigitCount = FirstTurnDigit + 3
};
constexpr unsigned bitOf(unsigned Which) { return 1U << Which; }

/// How a value depends on one digit: in one of these ways, or through an item.
using Use = unsigned;
enum : Use {
  Unused,
  OnlyFirst, ///< It has a meaning only where the digit is 0.
  Spread,    ///< It is a share, and the other members hold the rest.
  Garbled,   ///< In no way that is understood.
  // The items that need no loop. The first four name the same threads at both
  // widths.
  LowLane,   ///< A lane below 32.
  OwnThread, ///< In a block that keeps its number of threads.
  OwnWarp,   ///< In a block that keeps its number of warps.
  OwnBlock,  ///< In a grid that keeps its blocks.
  GridThread,
  GridWarp,
  /// A GridWarp that lane k has taken over from warp k of its block.
  MovedGridWarp,
  /// Lane k holds the share of warp k.
  MovedShare,
  FirstDealt
};

struct Item {
  Polynomial Index;
  /// The term of Index by which it is recognised; 0 if the launch has no such
  /// item.
  Polynomial Lead;
  unsigned Digits = 0;
  /// If set, `Factor * Index` takes all its values below this at both widths,
  /// and other ones beyond.
  std::optional<Polynomial> Reach;
  Polynomial Factor = 1;
  /// For an item of a loop: the count of its turns, their digit, and an unknown
  /// that stands for the items of all loops with the same team.
  Polynomial Turns;
  unsigned TurnDigit = 0;
  Polynomial Kind;
};

/// Threads that may take turns: member Index takes every Count-th item.
struct Team {
  Polynomial Index;
  Polynomial Count;
  unsigned Digits = 0;
  Polynomial Kind;
};

/// A sum of multiples of items, and a rest that is the same at both widths.
struct Parts {
  llvm::SmallVector<std::pair<Use, Polynomial>, 2> Multiples;
  Polynomial Rest;
};

class Positions {
public:
  explicit Positions(const LaunchShape &Shape);

  /// A new unknown that does not depend on the width.
  Polynomial unknown() { return Polynomial::of(Next += 2); }
  /// One that is the same whenever the operation and its operands are.
  Polynomial unknownFor(llvm::StringRef Operation, const Polynomial &A = 0,
                        const Polynomial &B = 0);
  /// A new count of a loop's turns.
  Polynomial turns() { return Polynomial::of((Next += 2) + 1); }
  /// The value of a Builtin node; none if it is not understood.
  std::optional<Polynomial> builtin(llvm::StringRef Name);
  /// A value in the launch's unknowns, in the kernel's.
  Polynomial fromLaunch(const Polynomial &Value);

  bool isSteady(const Polynomial &Value) const;
  /// Whether it falls as the thread's position rises.
  static bool falls(const Polynomial &Value);
  static bool hasLane(const Polynomial &Value);
  Polynomial inFirstWarp(const Polynomial &Value) const;
  /// The quotient and the remainder by the warp size, if they are known.
  std::optional<std::pair<Polynomial, Polynomial>>
  divideByWidth(const Polynomial &Value) const;
  /// None if it is not made of items. \p Dealt are those of the loops around.
  std::optional<Parts> split(Polynomial Value, llvm::ArrayRef<Use> Dealt) const;
  /// Whether the digit has the same range at both widths.
  bool isKept(unsigned Which) const;
  bool keepsThreads() const;

  const Polynomial Width, HalfWidth, Lane;
  /// The warp's index in its block, their number, and the same for the grid.
  Polynomial Warp, Warps, Block, Blocks;
  /// `threadIdx.x` and `blockDim.x`.
  Polynomial Thread, Threads;
  /// By their Use.
  std::vector<Item> Items;
  /// The widest first.
  std::vector<Team> Teams;
  /// While this is set, a block's rows count as the same at both widths.
  bool TakesAnyRows = false;

private:
  void addItems();
  bool takeOut(Parts &From, Use Which) const;

  const LaunchShape &Shape;
  std::vector<std::tuple<std::string, Polynomial, Polynomial, Polynomial>>
      Named;
  Atom Next;
};

/// What the terms that hold \p Lead, a single term, have beside it.
Polynomial coefficientOf(const Polynomial &Value, const Polynomial &Lead);
/// Whether it has terms and all are added. Counts are taken not to be negative.
bool isPositive(const Polynomial &Value);

} // namespace wavelift::width

#endif
