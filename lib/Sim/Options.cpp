#include "wavelift/Sim/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <cstdlib>

using namespace llvm;

namespace wavelift::sim {

Expected<Checks> parseChecks(StringRef List) {
  Checks Result;
  for (StringRef Item : split(List, ',')) {
    if (Item.empty())
      continue;
    if (Item == "none") {
      Result = {false, false, false, false, false, false};
      continue;
    }
    StringRef Name = Item;
    bool Wanted = !Name.consume_front("no-");
    bool *Flag = StringSwitch<bool *>(Name)
                     .Case("memory", &Result.Memory)
                     .Case("races", &Result.Races)
                     .Case("streams", &Result.Streams)
                     .Case("fresh", &Result.Fresh)
                     .Case("hangs", &Result.Hangs)
                     .Case("strict-barriers", &Result.StrictBarriers)
                     .Default(nullptr);
    if (!Flag)
      return createStringError(
          "unknown check '" + Item +
          "'; the checks are memory, races, streams, fresh, hangs and "
          "strict-barriers");
    *Flag = Wanted;
  }
  return Result;
}

template <class T> static Error readCount(const char *Variable, T &Value) {
  StringRef Text = std::getenv(Variable);
  if (!Text.empty() && (Text.getAsInteger(10, Value) || Value == 0))
    return createStringError(Twine(Variable) +
                             " must be a positive number, not '" + Text + "'");
  return Error::success();
}

Expected<Options> optionsFromEnvironment() {
  Options Result;
  if (Error Problem =
          parseChecks(std::getenv(ChecksVariable)).moveInto(Result.Enabled))
    return createStringError(Twine(ChecksVariable) + ": " +
                             toString(std::move(Problem)));
  if (Error Problem = readCount(StepLimitVariable, Result.StepLimit))
    return Problem;
  if (Error Problem = readCount(ThreadsVariable, Result.Threads))
    return Problem;
  if (Error Problem = readCount(DevicesVariable, Result.Devices))
    return Problem;
  if (Error Problem = readCount(CompileAfterVariable, Result.CompileAfter))
    return Problem;
  if (Result.Devices > MaxDevices)
    return createStringError(Twine(DevicesVariable) + " must be at most " +
                             Twine(MaxDevices));
  return Result;
}

} // namespace wavelift::sim
