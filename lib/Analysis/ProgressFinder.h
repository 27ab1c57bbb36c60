// Finds threads that wait for others in ways that lock step cannot honour.

#ifndef WAVELIFT_LIB_ANALYSIS_PROGRESSFINDER_H
#define WAVELIFT_LIB_ANALYSIS_PROGRESSFINDER_H

#include "RaceFinder.h"

namespace wavelift::lockstep {

/// An access through which one thread may signal to another.
struct Signal {
  const Node *At = nullptr;
  Value Where;
  Value Reach;
  ArmPath Arms;
  /// Whether it is an exchange, which only one thread at a time can win.
  bool TakesLock = false;
};

/// A call to a warp intrinsic with a known mask.
struct WarpCall {
  const Node *At = nullptr;
  Value Mask;
  Value Reach;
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
