// Hands the command line to the subcommand that it names.

#include "Support/Command.h"
#include "wavelift/Core/Suggest.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <pthread.h>

using namespace llvm;
using namespace wavelift;

static void printUsage(raw_ostream &OS) {
  OS << "Ports CUDA projects to HIP, with the same results on 64- and 32-lane "
        "wavefronts.\n\nusage: wavelift COMMAND [ARGUMENTS]\n\n";
  for (const Command *Each : allCommands())
    OS << "  " << left_justify(Each->Name, 12) << Each->Summary << '\n';
  OS << "\n`wavelift COMMAND --help` gives a command's options and examples.\n";
}

static int dispatch(std::vector<const char *> Line) {
  // Scripts reach the stand-in for HIPIFY through links with HIPIFY's names.
  if (sys::path::filename(Line.front()).starts_with("hipify-"))
    Line.insert(Line.begin() + 1, "hipify");
  // CMake drops the "cc" of CUDACXX="wavelift cc" while it tests the compiler.
  if ((Line.size() == 3 && Line[2] == StringRef("__cmake_determine_cuda")) ||
      (Line.size() > 1 &&
       Line[1] == StringRef("-forward-unknown-to-host-compiler")))
    Line.insert(Line.begin() + 1, "cc");
  if (Line.size() < 2) {
    printUsage(errs());
    return ExitTrouble;
  }
  if (Line.size() == 3 && Line[1] == StringRef("help"))
    Line = {Line[0], Line[2], "--help"};
  StringRef Name = Line[1];
  if (Name == "--help" || Name == "-h" || Name == "help") {
    printUsage(outs());
    return ExitSuccess;
  }
  if (Name == "--version") {
    printVersion();
    // CMake looks for these words in the version of a CUDA compiler.
    outs() << "`wavelift cc` stands in for nvcc: NVIDIA (R) Cuda compiler "
              "driver, V12.9.0\n";
    return ExitSuccess;
  }
  std::vector<StringRef> Names;
  for (const Command *Each : allCommands()) {
    if (Each->Name == Name)
      return Each->Run(Line);
    Names.push_back(Each->Name);
  }
  return fail(describeUnknown("command", Name, Names));
}

/// Under `ulimit -s unlimited`, threads get less stack than the analyses need.
static void widenThreadStacks() {
  constexpr size_t LeastBytes = 8 << 20;
  pthread_attr_t Defaults;
  size_t Bytes = 0;
  if (pthread_getattr_default_np(&Defaults) != 0)
    return;
  pthread_attr_getstacksize(&Defaults, &Bytes);
  pthread_attr_setstacksize(&Defaults, std::max(Bytes, LeastBytes));
  pthread_setattr_default_np(&Defaults);
  pthread_attr_destroy(&Defaults);
}

/// A write past `ulimit -f` then fails as one to a full disk does.
static void blockFileSizeSignal() {
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &Signals, nullptr);
}

int main(int Count, const char **Arguments) {
  InitLLVM Init(Count, Arguments);
  widenThreadStacks();
  blockFileSizeSignal();
  int Status = dispatch({Arguments, Arguments + Count});
  outs().flush();
  if (std::error_code Problem = outs().error()) {
    outs().clear_error();
    return fail("cannot write to stdout: " + Problem.message());
  }
  return Status;
}
