// Says why a thread trapped.

#include "Execute/Block.h"
#include "SourcePlaces.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
class TrapChecker final : public Checker {
  void trapped(Wave &W, ArrayRef<Reg> Operands) override;
};
} // namespace

/// The one of HIP's functions with a lane mask that the trap is in, if any.
static StringRef findMaskedFunction(ArrayRef<StringRef> Functions) {
  StringRef Outermost;
  for (StringRef Each : Functions) {
    StringRef Name = Each.split('<').first;
    if (Name.starts_with("__") &&
        (Name.ends_with("_sync") || Name == "__syncwarp"))
      Outermost = Name;
  }
  return Outermost;
}

void TrapChecker::trapped(Wave &W, ArrayRef<Reg> Operands) {
  SmallVector<const Op *> Trace = W.backtrace();
  std::vector<StringRef> Functions = functionsIn(Trace);
  if (is_contained(Functions, "__assert_fail") ||
      Trace[0]->Origin->getFunction()->getName() == "__assert_fail")
    return W.fail("assertion", "an assertion failed");

  StringRef Masked = findMaskedFunction(Functions);
  if (Masked.empty() && (Operands.empty() || !Functions.empty()))
    return W.fail("trap", "the thread trapped");
  std::string Text = formatv("trap: mask mismatch in {0}: ",
                             Masked.empty() ? "a *_sync function" : Masked);
  Text += Operands.empty()
              ? "the mask is zero or differs from the active lanes"
              : formatv("the mask is {0:x}, but the active lanes are {1:x}",
                        W.uniform(Operands[0]), W.uniform(Operands[1]))
                    .str();
  Report Fault = W.describe(W.firstLane(), "mask-mismatch", Text);
  Fault.Notes.push_back(
      {"", formatv("HIP traps unless the mask names exactly those of the "
                   "wavefront's {0} lanes that make the call",
                   W.Size)});
  W.fail(std::move(Fault));
}

std::unique_ptr<Checker> makeTrapChecker() {
  return std::make_unique<TrapChecker>();
}

} // namespace wavelift::sim
