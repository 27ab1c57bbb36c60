#include "Command.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace wavelift {

static std::vector<const Command *> &registry() {
  static std::vector<const Command *> Commands;
  return Commands;
}

Command::Command(StringRef Name, StringRef Summary, Entry Run)
    : Name(Name), Summary(Summary), Run(Run) {
  auto IsEarlier = [&](const Command *Other) { return Other->Name < Name; };
  registry().insert(partition_point(registry(), IsEarlier), this);
}

ArrayRef<const Command *> allCommands() { return registry(); }

int fail(const Twine &Message) {
  WithColor::error(errs(), "wavelift") << Message << '\n';
  return ExitTrouble;
}

int fail(Error Problem) {
  handleAllErrors(std::move(Problem),
                  [](const ErrorInfoBase &Info) { fail(Info.message()); });
  return ExitTrouble;
}

} // namespace wavelift
