// Finds threads that wait for others of their own wavefront. NVIDIA's GPUs let
// the others go on. AMD's run one side of a branch at a time, and hang:
//
//   while (atomicCAS(&lock, 0, 1)) {}  // the winner waits here for the losers
//   atomicExch(&lock, 0);              // and so never gets here
//
// It remembers what each waiting loop polls, and reports a store to that by
// another thread of the wavefront, after the loop or on the other side of a
// branch. It also reports warp intrinsics on two sides of a branch whose masks
// name each other's lanes. A block barrier clears what it remembers.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_PROGRESSFINDER_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_PROGRESSFINDER_H

#include "RaceFinder.h"

namespace wavelift::lockstep {

/// An access through which one thread may signal to another.
struct Signal {
  const Node *At = nullptr;
  Value Where;
  Value Active;
  ArmPath Arms;
  /// Whether it is an exchange, which only one thread at a time can win.
  bool TakesLock = false;
};

/// A call to a warp intrinsic with a known mask.
struct WarpCall {
  const Node *At = nullptr;
  Value Mask;
  Value Active;
  ArmPath Arms;
};

class ProgressFinder {
public:
  explicit ProgressFinder(const Scenario &Setting) : Setting(Setting) {}

  void poll(Signal Load) { Polls.push_back(std::move(Load)); }
  void store(Signal Store);
  void meet(WarpCall Call);
  void barrier();

  /// Marks the start of a loop's trip.
  struct Mark {
    size_t Polls = 0;
    size_t Stores = 0;
  };
  Mark mark() const { return {Polls.size(), Stores.size()}; }
  llvm::ArrayRef<Signal> pollsSince(Mark Start) const {
    return llvm::ArrayRef(Polls).drop_front(
        std::min(Start.Polls, Polls.size()));
  }
  /// The trip since \p Start will repeat until a polled value changes.
  void wait(const Node &Loop, Mark Start);

  std::vector<ProgressHazard> Hazards;

private:
  struct Wait {
    const Node *Loop = nullptr;
    Signal On;
  };
  void check(const Wait &Waiting, const Signal &Store);
  void report(ProgressHazard New);

  const Scenario &Setting;
  /// All since the last barrier.
  std::vector<Signal> Polls;
  std::vector<Signal> Stores;
  std::vector<Wait> Waits;
  std::vector<WarpCall> PartialCalls;
};

} // namespace wavelift::lockstep

#endif
