// Enforces SPIR-V's rule that every thread of a block reaches the same barrier.

#include "Execute/Block.h"
#include "SourcePlaces.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
class BarrierChecker final : public Checker {
public:
  explicit BarrierChecker(Block &Observed) : Observed(Observed) {}
  void barrierOpened() override;

private:
  Block &Observed;
  DenseSet<std::pair<uint64_t, uint64_t>> Reported;
};
} // namespace

void BarrierChecker::barrierOpened() {
  auto IsWaiting = [](const Wave &W) {
    return W.Status == Wave::State::AtBarrier;
  };
  const Wave &First = *find_if(Observed.Waves, IsWaiting);
  SmallVector<const Op *> Barrier = First.backtrace();
  for (const Wave &W : Observed.Waves) {
    bool IsHere = IsWaiting(W) && W.backtrace() == Barrier;
    LaneMask Missing = W.Launched & ~(IsHere ? W.active() : 0);
    if (!Missing)
      continue;
    LaneMask Elsewhere = IsWaiting(W) && !IsHere ? W.active() : 0;
    if (!Reported
             .insert({First.hashBacktrace(), Elsewhere ? W.hashBacktrace() : 0})
             .second)
      return;
    std::string Thread = toString(Observed.Context.Request.Block.locate(
        W.threadOf(countr_zero(Elsewhere ? Elsewhere : Missing))));
    Report Fault = First.describe(
        First.firstLane(), "divergent-barrier",
        formatv("divergent barrier: thread {0} does not reach it", Thread));
    if (Elsewhere)
      Fault.Notes.push_back({placeOf(W.backtrace()),
                             "thread " + Thread + " waits at this barrier"});
    Observed.Result.Reports.push_back(std::move(Fault));
    return;
  }
}

std::unique_ptr<Checker> makeBarrierChecker(Block &Observed) {
  return std::make_unique<BarrierChecker>(Observed);
}

} // namespace wavelift::sim
