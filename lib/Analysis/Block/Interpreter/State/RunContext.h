// What one run of the interpreter is given, what it finds, and what it costs.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_RUNCONTEXT_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_RUNCONTEXT_H

#include "Block/ProgressFinder.h"
#include "wavelift/Analysis/Effects.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace wavelift::lockstep {

struct Interpreter;
class AtomicModel;
class CallStack;
class Calls;
class Contents;
class ControlFlow;
class Expressions;
class KeptPointers;
class LibraryModel;
class MatrixModel;
class Loops;
class Memory;
class SharedMemory;
class Statements;
class ToolkitModel;

/// What a condition, or an operand of `&&` or `||`, has come to in a run.
struct Outcomes {
  bool WasTrue = false, WasFalse = false;
  /// Its truth if that was unknown and the same in all threads: zero if it was
  /// several such unknowns.
  std::optional<Term> Unknown;
};

inline uint64_t hashOf(const CallPath &Path) {
  return llvm::hash_combine(Path.At, llvm::hash_combine_range(Path.Calls));
}

struct RunResult {
  BlockFacts Facts;
  llvm::MapVector<const Node *, Outcomes> Tests;
  /// The hashes of the accesses to shared memory that were made.
  std::set<uint64_t> Reached;
  /// How often the code did not fit the block's shape: an index was out of
  /// bounds, or threads with different indices stored to one slot.
  unsigned Misfits = 0;
  bool ReadsWarpSize = false;
  /// Whether it tests the block's size, or reads slots that only a larger block
  /// would have filled.
  bool DependsOnBlockSize = false;
  /// Whether a shared address had an unknown part that samples would fix.
  bool HasUnknownOffsets = false;
  /// Whether an unknown gave the size of each thread's part of an array.
  bool HasUnknownParts = false;
  /// An unknown that divides the block into parts, and a number for it that
  /// makes each part half of the block.
  std::pair<uint64_t, int64_t> Divisor{};
  /// Whether a loop with a barrier made just one trip, and so hid its back
  /// edge.
  bool SkipsBackEdge = false;
  /// Whether all threads of some read were past the slots that are in use.
  bool ReadsPastEnd = false;
  /// A hash of all that was stored to global memory, in a run with guards.
  uint64_t Output = 0;
  /// What the run cost, in threads visited.
  uint64_t Work = 0;
};

class RunContext {
public:
  RunContext(const Program &Code, const Scenario &Setting,
             const Narrowings *Guards)
      : Code(Code), Setting(Setting), Guards(Guards),
        Threads(Setting.threads()), Races(Setting), Progress(Setting) {}

  /// A sample in place of an unknown count, if the scenario has samples.
  Value sampleOr(const Value &Unknown, const Type *Of) const;
  /// Notes the value of a test, and returns the one to go by.
  Value decide(const Node &Test, const Value &Found);
  /// Ends the run, and reports the kernel as not analysed.
  void giveUp(const Node &At, llvm::StringRef Reason);
  bool hasGivenUp() const { return HasGivenUp; }
  /// Names an unknown that differs from all others.
  uint64_t newSeed() { return ++Seeds; }
  /// Work is counted in threads visited.
  void charge(uint64_t Amount) { Work += Amount; }
  uint64_t work() const { return Work + Races.work(); }
  /// Whether so much has been done that loops make as few trips as they can.
  bool isLong() const { return work() > 30'000'000; }
  /// Counts a run of a loop or a function, and tells whether it may be summed
  /// up, since the run is long and has been through it \p Often.
  bool isRoutine(const void *Part, unsigned Often) {
    return Runs[Part]++ >= Often && isLong() && !Guards;
  }
  /// Whether a statement reaches a barrier. Each trip of a loop asks again.
  bool waits(const Node &Statement) {
    auto [Known, IsNew] = Waiting.try_emplace(&Statement);
    return IsNew ? Known->second = reachesBarrier(Code, &Statement)
                 : Known->second;
  }
  /// A new unknown for each thread.
  Value anything() {
    return perThread(
        [Seed = newSeed()](unsigned Lane) { return Term{mix(Seed, Lane), 0}; });
  }
  template <typename Callback> Value perThread(Callback &&Compute) const {
    return generate(Threads, FromThreadIndex, Compute);
  }

  const Program &Code;
  const Scenario &Setting;
  const Narrowings *const Guards;
  const unsigned Threads;
  /// Any part may add to these.
  RunResult Result;
  RaceFinder Races;
  ProgressFinder Progress;

private:
  llvm::DenseMap<const void *, unsigned> Runs;
  llvm::DenseMap<const Node *, bool> Waiting;
  uint64_t Seeds = 0;
  uint64_t Work = 0;
  bool HasGivenUp = false;
};

} // namespace wavelift::lockstep

#endif
