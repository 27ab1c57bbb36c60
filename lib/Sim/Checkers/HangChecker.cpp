// Stops a block that runs for too long.

#include "Execute/Block.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
class HangChecker final : public Checker {
public:
  explicit HangChecker(Block &Observed) : Observed(Observed) {}

  void yielded(Wave &W) override {
    uint64_t Limit = Observed.Context.Machine.Settings.StepLimit;
    if (std::max(Observed.Steps, Observed.StalledSteps) <= Limit)
      return;
    // A wavefront that keeps some of its own lanes waiting is the likely cause.
    auto Split = find_if(Observed.Waves, [](const Wave &Each) {
      return Each.Status == Wave::State::Yielded &&
             Each.active() != Each.Launched;
    });
    const Wave &Culprit = Split == Observed.Waves.end() ? W : *Split;
    Report Fault = Culprit.describe(
        Culprit.firstLane(), "hang",
        formatv("the kernel hangs: the block has reached the step limit of {0}",
                Limit));
    if (Split != Observed.Waves.end())
      Fault.Notes.push_back({"", "the other lanes of the wavefront cannot go "
                                 "on until these leave the loop"});
    Fault.Notes.push_back(
        {"", formatv("if it is only slow, raise --step-limit or {0}",
                     StepLimitVariable)});
    W.fail(std::move(Fault));
  }

private:
  Block &Observed;
};
} // namespace

std::unique_ptr<Checker> makeHangChecker(Block &Observed) {
  return std::make_unique<HangChecker>(Observed);
}

} // namespace wavelift::sim
