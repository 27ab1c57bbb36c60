// Hands the command line to the subcommand that it names.

#include "Command.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace wavelift;

static void printUsage(raw_ostream &OS) {
  OS << "Ports CUDA projects to HIP, with the same results on 64- and 32-lane "
        "wavefronts.\n\nusage: wavelift COMMAND [ARGUMENTS]\n\n";
  for (const Command *Each : allCommands())
    OS << "  " << left_justify(Each->Name, 12) << Each->Summary << '\n';
  OS << "\n`wavelift COMMAND --help` gives a command's options and examples.\n";
}

int main(int Count, const char **Arguments) {
  InitLLVM Init(Count, Arguments);
  if (Count < 2) {
    printUsage(errs());
    return ExitTrouble;
  }
  StringRef Name = Arguments[1];
  if (Name == "--help" || Name == "-h" || Name == "help") {
    printUsage(outs());
    return ExitSuccess;
  }
  if (Name == "--version") {
    outs() << "wavelift " WAVELIFT_VERSION "\n";
    return ExitSuccess;
  }
  for (const Command *Each : allCommands())
    if (Each->Name == Name)
      return Each->Run(ArrayRef(Arguments, Count));
  return fail("unknown command '" + Name + "'; see `wavelift --help`");
}
