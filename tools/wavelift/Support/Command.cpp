#include "Command.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace wavelift {

static std::vector<const Command *> &registry() {
  static std::vector<const Command *> Commands;
  return Commands;
}

Command::Command(StringRef Name, StringRef Summary, Entry Run,
                 Describer Describe)
    : Name(Name), Summary(Summary), Run(Run), Describe(Describe) {
  auto IsEarlier = [&](const Command *Other) { return Other->Name < Name; };
  registry().insert(partition_point(registry(), IsEarlier), this);
}

ArrayRef<const Command *> allCommands() { return registry(); }

StringRef version() { return WAVELIFT_VERSION; }

void printVersion() {
  outs() << "wavelift " << version() << "\nPorts CUDA up to " << cudaRelease()
         << " to ROCm " << rocmRelease()
         << ". Built on LLVM " LLVM_VERSION_STRING ".\n";
}

bool wantsColour(const raw_ostream &OS) {
  return OS.has_colors() && StringRef(std::getenv("NO_COLOR")).empty();
}

int fail(const Twine &Message) {
  WithColor::error(errs(), "wavelift", !wantsColour(errs())) << Message << '\n';
  return ExitTrouble;
}

int fail(Error Problem) {
  handleAllErrors(std::move(Problem),
                  [](const ErrorInfoBase &Info) { fail(Info.message()); });
  return ExitTrouble;
}

} // namespace wavelift
