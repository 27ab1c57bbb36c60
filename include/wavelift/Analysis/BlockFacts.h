// What the threads of a block do: which of them reach each statement, and which
// of their accesses to shared memory have no barrier between them.
//
// The facts come from running each kernel on one abstract block, all threads in
// lock step and all calls inlined. docs/analysis.md describes the method.

#ifndef WAVELIFT_ANALYSIS_BLOCKFACTS_H
#define WAVELIFT_ANALYSIS_BLOCKFACTS_H

#include "wavelift/Analysis/Program.h"
#include "llvm/ADT/DenseSet.h"
#include <array>

namespace wavelift {

/// A place between statements, where a barrier could go.
struct Point {
  enum Side : uint8_t {
    Before,
    After,
    Leaving, ///< In a `return`, once its value has been read.
  };
  const Node *Statement = nullptr;
  Side At = Before;

  bool operator==(const Point &) const = default;
};

/// Which threads come to a point together, from best to worst.
enum class Arrival : uint8_t {
  Never,
  Block,
  Warps, ///< Of each warp, either none or all lanes that have not exited.
  Some,
};

/// The worst that any execution of a statement showed.
struct StatementFacts {
  std::array<Arrival, 3> Arrives{};
  /// For a branch or a loop, whether the threads that reach it may part there.
  bool Diverges = false;
  /// Likewise, if the threads that do not reach it were made to.
  bool DivergesForAll = false;

  void join(const StatementFacts &Other);
};

/// An expression, and the calls that led to it from the outermost function.
struct CallPath {
  const Node *At = nullptr;
  llvm::SmallVector<const Node *, 2> Calls;

  bool operator==(const CallPath &) const = default;
};

/// A point that is passed on every path from one access to another.
struct Cut {
  Point Where;
  /// Whether the threads that make the two accesses all pass it.
  bool AllPass = false;
  /// Whether it is in a loop that ends before the second access.
  bool InEndedLoop = false;

  bool operator==(const Cut &) const = default;
};

/// Two threads touch one slot, one of them writing, with no barrier between.
struct Conflict {
  /// Where such pairs of threads are.
  struct Extent {
    bool CrossesWarps = false;
    /// Like CrossesWarps, but a wavefront in HIP code may have 64 lanes.
    bool CrossesWaves = false;
    bool LeavesFirstWave = false;
    /// Whether a pair is a warp's width apart, or more.
    bool IsDistant = false;

    bool operator==(const Extent &) const = default;
  };
  CallPath First;
  /// Empty if it is whatever a caller that is out of view does next.
  CallPath Second;
  bool FirstWrites = false;
  bool SecondWrites = false;
  Extent Among;
  /// Whether the two are in opposite arms of a branch, and so have no order.
  bool InOppositeArms = false;
  /// Whether the slot is not shared, but volatile and in global memory.
  bool IsGlobal = false;
  llvm::StringRef Buffer;
  /// In the order in which they are passed.
  std::vector<Cut> Cuts;

  bool operator==(const Conflict &) const = default;
};

/// A block barrier that some threads reach and others may not.
struct PartialBarrier {
  CallPath Barrier;
  const Function *Root = nullptr;
  /// The branch, loop or jump at which the others left.
  const Node *Cause = nullptr;
  /// A barrier that they wait at instead, if any.
  const Node *Rival = nullptr;
  /// Whether threads of one 64-lane wavefront may be at both.
  bool SplitsWave = false;
};

/// Code that needs the lanes of a wavefront to run independently.
struct ProgressHazard {
  enum Shape : uint8_t {
    Spin, ///< The loop At waits for the store Other.
    Lock, ///< The loop At takes a lock, which Other releases.
    Kept, ///< The loop At takes a lock, at Other, and no release is seen.
    Meet, ///< The warp intrinsics At and Other wait for each other.
    /// The endless loop At ends with the test that it starts with, at Other.
    Shortcut,
  };
  Shape Kind = Spin;
  CallPath At;
  CallPath Other;

  bool operator==(const ProgressHazard &) const = default;
};

/// The macro that goes before a block for the lanes to run one after another.
inline constexpr llvm::StringLiteral OneLaneAtATime =
    "WAVELIFT_ONE_LANE_AT_A_TIME";

/// One run of the analysis.
struct Scenario {
  /// A kernel, or a device function whose callers are out of view.
  const Function *Root = nullptr;
  std::array<unsigned, 3> Shape{1, 1, 1};
  /// Whether no launch shows the shape, so that it is only a likely one.
  bool ShapeIsGuess = false;
  /// Whether that goes for the length of a row.
  bool RowIsGuess = false;
  unsigned WarpSize = 32;
  /// How many lanes the author may have expected to run in lock step.
  unsigned LockStepWidth = 32;
  /// Whether unknown integers take sample values. Offsets that depend on them
  /// can then be compared.
  bool IsSampled = false;
  /// The sample for the others; 0 stands for the block's width.
  unsigned Sample = 0;
  /// An unknown that the thread's index is divided by, and the number that it
  /// stands for; 0 if there is none.
  std::pair<uint64_t, int64_t> Divisor{};
  /// The samples that launches give for a kernel's parameters.
  llvm::SmallVector<std::optional<int64_t>, 0> Arguments;
  /// The tests that samples must not decide, since they would keep code from
  /// being run. Each has its unknown truth, or zeros if that changes.
  std::vector<std::pair<const Node *, std::pair<uint64_t, int64_t>>> Reopened;

  unsigned threads() const { return Shape[0] * Shape[1] * Shape[2]; }
};

struct Unanalysed {
  const Function *Root = nullptr;
  const Node *At = nullptr;
  llvm::StringRef Reason;
};

struct BlockFacts {
  std::vector<Scenario> Scenarios;
  llvm::DenseMap<const Node *, StatementFacts> Statements;
  std::vector<Conflict> Conflicts;
  std::vector<PartialBarrier> PartialBarriers;
  std::vector<ProgressHazard> ProgressHazards;
  /// The expressions that were seen to read shared memory, and to write it.
  llvm::DenseSet<const Node *> SharedReads;
  llvm::DenseSet<const Node *> SharedWrites;
  std::vector<Unanalysed> Failures;
};

BlockFacts findBlockFacts(const Program &Code);

/// A guard `Thread < Gap` that is proposed for a step of a reduction.
struct Narrowing {
  /// Null stands for `threadIdx.x`.
  const Node *Thread = nullptr;
  const Node *Gap = nullptr;
  /// Whether it is `Thread % 32` that is compared.
  bool InEachWarp = false;

  bool operator==(const Narrowing &) const = default;
};
using Narrowings = llvm::DenseMap<const Node *, Narrowing>;

/// Whether, with these guards on these statements, every kernel still stores
/// the same values to global memory, and no such statement races with itself,
/// nor with another warp if its guard is for each warp.
bool narrowingKeepsResults(const Program &Code, const Narrowings &Guards);

} // namespace wavelift

#endif
