// `wavelift run`: builds a program for the simulator, and runs it once for each
// processor.

#include "wavelift/Driver/Run.h"
#include "Support/Reporting.h"
#include "wavelift/Driver/SimulatedRocm.h"
#include "wavelift/Output/Products.h"
#include "wavelift/Sim/Options.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <cstring>

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Help =
    R"(Runs a HIP or CUDA program on simulated 64- and 32-lane wavefronts.

usage: wavelift run [OPTIONS] [COMPILER FLAGS] FILE... [-- ARGUMENTS]

  --arch ARCH        A gfx9 (64 lanes) or gfx10 to gfx12 (32 lanes) processor.
                     May repeat. The default is gfx90a.
  --strict-barriers  Require every thread to reach the same barrier, as SPIR-V does.
  --checks LIST      Change the checks: memory, races, streams, fresh, hangs,
                     strict-barriers, each also with "no-", or none.
  --no-checks        The same as --checks none.
  --step-limit N     Count a block as hung after N wavefront instructions.
  --threads N        Run blocks on N threads, not on all cores.
  --devices N        Give the program N GPUs, not one.
  --rocm-path DIR    Where ROCm is, if not in $ROCM_PATH or a usual place.
  -o FILE            Keep the program.
  --print-flags      Print the flags with which another build can use the simulator.
  --print-rocm       Print a folder that stands in for ROCm, and builds for the simulator.
  --no-cache         Do not keep precompiled headers in the cache.
  --verbose          Print each command, and all findings of the port.

Other flags go to Clang, after -O2. CUDA sources are ported first; HIP sources run
as written. The exit status is the program's, or 1 after a fault in a kernel, or 2
if the program could not be built.

examples:
  wavelift run --arch gfx90a --arch gfx1100 reduce.hip
  wavelift run -Iinclude -std=c++20 kernels.cu test.cpp -- --size 64
)";

/// Prints a line that a shell would split into the same words.
static void printCommand(raw_ostream &OS, ArrayRef<std::string> Line) {
  interleave(
      Line, OS, [&](StringRef Word) { sys::printArg(OS, Word, false); }, " ");
  OS << '\n';
}

/// Runs every processor's turn, and returns the first status that is not zero.
static int simulate(const RunRequest &Request, const std::string &Program) {
  // hipRTC reads ROCm's headers when the program runs.
  if (std::optional<std::string> Rocm =
          expectedToOptional(findRocm(Request.RocmPath)))
    setenv("ROCM_PATH", Rocm->c_str(), 1);
  for (const auto &[Variable, Value] : Request.Settings)
    setenv(Variable.c_str(), Value.c_str(), 1);
  Arguments Line{Program};
  append_range(Line, Request.ProgramArguments);
  int Verdict = ExitSuccess;
  for (const std::string &Arch : Request.Archs) {
    setenv(sim::ArchVariable, Arch.c_str(), 1);
    Expected<int> Status = execute(Line);
    if (!Status)
      return fail(Status.takeError());
    if (*Status > SignalStatusBase && *Status < SignalStatusBase + NSIG)
      fail("on " + Arch + ", the program ended with status " + Twine(*Status) +
           " (" + strsignal(*Status - SignalStatusBase) + ")");
    else if (*Status != 0 && Request.Archs.size() > 1)
      fail("on " + Arch + ", the program ended with status " + Twine(*Status));
    if (Verdict == ExitSuccess)
      Verdict = *Status;
  }
  return Verdict;
}

static int printFlags(const RunRequest &Request) {
  Expected<std::string> Library = findSimulatorLibrary();
  if (!Library)
    return fail(Library.takeError());
  Expected<std::string> Clang = findClang();
  if (!Clang)
    return fail(Clang.takeError());
  outs() << "compile: -no-hip-rt ";
  printCommand(outs(), simulatorCompileFlags(Request.Relocatable));
  outs() << "link: ";
  printCommand(outs(),
               simulatorLinkFlags(*Library, *Clang, Request.Relocatable));
  return ExitSuccess;
}

static BuildListener listenerFor(const RunRequest &Request) {
  return {.OnCommand =
              [&](ArrayRef<std::string> Line) {
                if (Request.Verbose)
                  printCommand(errs(), Line);
              },
          .OnPort =
              [&](const Port &Result) {
                Report Run = makeReport(Result, /*AppliesFixes=*/true);
                erase_if(Run.Findings, [&](const Finding *Each) {
                  return !Request.Verbose && (Each->Severity < Level::Warning ||
                                              Run.isFixed(*Each));
                });
                printToStderr(Run, printText);
              },
          .OnWarnings = [](StringRef Text) { errs() << Text; }};
}

static int run(ArrayRef<const char *> Line) {
  Expected<RunRequest> Request = parseRunRequest(Line.drop_front(2));
  if (!Request)
    return fail(Request.takeError());
  if (Request->PrintsHelp) {
    outs() << Help;
    return ExitSuccess;
  }
  if (Request->PrintsFlags)
    return printFlags(*Request);
  if (Request->PrintsRocm) {
    Expected<std::string> Folder = simulatedRocm(Request->RocmPath);
    if (!Folder)
      return fail(Folder.takeError());
    outs() << *Folder << '\n';
    return ExitSuccess;
  }
  if (Request->Inputs.empty())
    return fail("no source files; see `wavelift run --help`");
  for (const RunRequest::Input &Each : Request->Inputs) {
    if (!sys::fs::is_regular_file(Each.Path))
      return fail(Each.Path + (sys::fs::exists(Each.Path) ? ": not a file"
                                                          : ": no such file"));
    if (sys::fs::equivalent(Each.Path, Request->Output))
      return fail(Each.Path + ": the program would overwrite its own source");
  }

  if (Error Problem = checkReplaceable(Request->Output, Product::Binary))
    return fail(std::move(Problem));
  Expected<int> Status =
      withTemporaryFolder("wavelift-run", [&](StringRef Folder) {
        Build Steps(Folder, listenerFor(*Request));
        Expected<std::string> Program = buildProgram(*Request, Steps);
        return Program ? simulate(*Request, *Program)
                       : fail(Program.takeError());
      });
  return Status ? *Status : fail(Status.takeError());
}

static const Command
    Run("run", "Run a program on simulated 64- and 32-lane wavefronts", run);

} // namespace wavelift
