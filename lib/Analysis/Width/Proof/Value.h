// What the proof knows of a value, and of the path on which it is computed.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_VALUE_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_VALUE_H

#include "Width/LaneAlgebra.h"

namespace wavelift::width {

/// The 0 or 1 that a sum or a product may start from, as a floating-point
/// literal; or the 0 of a vector or a list of zeros.
std::optional<int64_t> neutralValue(const Program &Code, const Node &N);

/// The operations that can combine many values in any order, as a set.
enum Reduction : uint8_t {
  BySum = 1,
  ByProduct = 2,
  ByXor = 4,
  ByAnd = 8,
  ByOr = 16,
  ByMin = 32,
  ByMax = 64,
  ByAnything = 127,
};
/// The Reduction that an operator or a function is, or 0.
unsigned reductionOf(Operator Op);
unsigned reductionOf(llvm::StringRef Name);

/// The Depth of a pointer that no longer follows its array's subscripts.
inline constexpr unsigned Adrift = 100;

struct Value {
  Polynomial Number;
  Team Across = Team::None;
  bool IsPartial = false;
  /// Whether lanes may disagree on it, for other reasons than Number shows.
  bool Varies = false;
  /// The Ranks that it depends on, other than through an item.
  unsigned Ranks = 0;
  /// The Ranks in which only the first member has a meaningful value.
  unsigned OnlyFirst = 0;
  /// Whether it was combined across lanes on each of their turns.
  bool HasTurns = false;
  /// Whether a block's warps still hold separate partial results of it.
  bool IsPerWarp = false;
  /// Whether it is, or points to, the slot of a warp that is picked by a
  /// lane or by a loop over all of them.
  bool IsSlot = false;
  /// For a pointer into shared memory, whether it is to the warp's own slot.
  bool IsOwnSlot = false;
  /// What it points into, if that is shared or local; and how many of that
  /// array's subscripts it has had.
  const Variable *Base = nullptr;
  unsigned Depth = 0;
  /// Whether a loop or a reduction has combined several items into it, and
  /// whether that loop is still at it.
  bool IsGathered = false, IsGrowing = false;
  /// Whether threads that have no item hold a stand-in for one.
  bool IsPadded = false;
  /// The Reductions that would combine such partial results differently at
  /// another width.
  unsigned RuledOut = 0;

  void absorb(const Value &Other);
  bool isReducible() const { return IsGathered || IsPadded; }
  void allowOnly(unsigned Reductions) { RuledOut |= ByAnything & ~Reductions; }
  /// Records that any number of threads have this value in their \p Partial.
  void repeatIn(Value &Partial) const;
};

/// What is known on the way to a statement.
struct Path : Guards {
  /// All that the conditions depended on.
  Value Control;
  /// The team of which only the first member is here.
  Team Leads = Team::None;
  bool IsFirstWarp = false;
};

struct State {
  llvm::DenseMap<const Variable *, Value> Variables;
  Path Known;
  bool IsDead = false;
};

/// Where the paths that leave a function, a loop or a switch come together.
struct Exit {
  State Joined = {llvm::DenseMap<const Variable *, Value>(), {}, true};
  std::optional<Value> Result;
  /// What decided which threads took it.
  Value Control;
  /// Whether it keeps a thread from some of its items.
  bool SkipsItems = false;
  Team Striding = Team::None;
};

/// Whether a path is that of the threads beyond the \p Other path's items.
bool isPadding(const Path &Own, const Path &Other);

} // namespace wavelift::width

#endif
