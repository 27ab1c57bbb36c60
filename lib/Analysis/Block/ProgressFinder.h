// Finds threads that wait for others of their own wavefront. NVIDIA's GPUs let
// the others go on. AMD's run one side of a branch at a time, and hang:
//
//   while (atomicCAS(&lock, 0, 1)) {}  // the winner waits here for the losers
//   atomicExch(&lock, 0);              // and so never gets here
//
// It remembers what each waiting loop polls, and reports a store that may be to
// that place and by another thread of the wavefront:
//
//   - after the loop, or on another side of a branch;
//   - inside the loop, under a test of the polled value. The compiler moves
//     such code out of the loop, unless a warp intrinsic follows it there.
//
// It also reports collectives on two sides of a branch that have one mask, and
// endless loops that Clang splits. Where a trip ends with the test that the
// next starts with, the lanes that fail it get a shortcut past both. That is an
// inner loop, in which they go round without the others:
//
//   while (true) {
//     if (lane == 0) row = atomicAdd(next, 1);
//     row = __shfl_sync(~0u, row, 0);
//     ...
//     if (lane == 0) out[row] = sum;
//   }
//
// A block barrier clears what it remembers.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_PROGRESSFINDER_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_PROGRESSFINDER_H

#include "RaceFinder.h"
#include <deque>

namespace wavelift::lockstep {

/// An access through which one thread may signal to another.
struct Signal {
  CallPath Path;
  Value Where;
  Value Active;
  ArmPath Arms;
  Value Stored;
  /// Whether it is an exchange, which only one thread at a time can win.
  bool TakesLock = false;
  uint64_t Time = 0;
  /// Whether a warp intrinsic has followed it in its trip of a loop, and
  /// whether that trip is over.
  bool IsAnchored = false, IsPast = false;
};

/// A call that the lanes in its mask must make together.
struct WarpCall {
  CallPath Path;
  Value Mask;
  Value Active;
  ArmPath Arms;
};

class ProgressFinder {
public:
  explicit ProgressFinder(const Scenario &Setting) : Setting(Setting) {}

  void poll(Signal Load);
  void store(Signal Store);
  /// The polls of this place only fetch what a swap is to expect.
  void retry(const Value &Where);
  void meet(WarpCall Call, llvm::ArrayRef<Escape> Escapes);
  /// A warp intrinsic, which the compiler does not copy into branches.
  void converge(const ArmPath &Arms, llvm::ArrayRef<Escape> Escapes);
  /// A loop's test, at which threads may leave.
  void endTrip();
  void barrier();
  /// A branch at which the threads part.
  void fork(const Node &Control, const Value &Truth);
  /// An endless loop starts another trip.
  void repeat(CallPath Loop);
  /// It ends. Lanes that race in it will have to meet there.
  void leave(bool HasRaces);

  /// A moment, such as the start of a loop's trip.
  using Mark = uint64_t;
  Mark mark() const { return Clock; }
  bool hasPolledSince(Mark Start) const {
    return !Polls.empty() && Polls.back().Time > Start;
  }
  /// The polls of the last trip that the one before made too, and that the trip
  /// does not answer itself.
  std::vector<Signal> repeatedPolls(Mark Before, Mark Last) const;
  /// A loop repeats until one of \p Awaited changes.
  void wait(const CallPath &Loop, llvm::ArrayRef<Signal> Awaited, Mark Start,
            Mark LastTrip, llvm::ArrayRef<Escape> Escapes);
  /// The same for a call that holds the loop.
  void waitAt(const Signal &Call, llvm::ArrayRef<Escape> Escapes);
  /// These threads have come out of the last loop that waits.
  void leaveWait(const Value &Active);

  /// The kernel ends. Lanes that still wait for a lock do so for ever, unless
  /// code that was not followed, such as a destructor, has released it.
  void finish();
  /// Whether a loop has taken a lock that nothing has released since.
  bool holdsLock() const { return !HeldLocks.empty(); }

  std::vector<ProgressHazard> Hazards;
  /// Whether the lanes of a wavefront run the code one after another.
  bool HasOneLane = false;

private:
  struct Wait {
    CallPath Loop;
    Signal On;
    /// For a lock, the threads that have yet to release it.
    Value Holders;
    /// Whether its warp has met since, so that only the other one can be late.
    bool HasMet = false;
  };

  using Fork = std::pair<const Node *, Value>;

  void closeShortcut(bool LanesMeet);
  bool check(const Wait &Waiting, const Signal &Store);
  void report(ProgressHazard New);

  const Scenario &Setting;
  Mark Clock = 0;
  /// The latest since the last barrier.
  std::deque<Signal> Polls;
  std::deque<Signal> Stores;
  std::deque<Wait> Waits;
  std::deque<WarpCall> PartialCalls;
  std::vector<Value> HeldLocks;
  /// Since the threads last met: in this trip of Repeated, and in the last.
  std::deque<Fork> Forks, EarlierForks;
  CallPath Repeated;
  const Node *SecondTest = nullptr;
};

} // namespace wavelift::lockstep

#endif
