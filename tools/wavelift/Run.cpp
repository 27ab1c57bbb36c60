// `wavelift run`: builds a program for the simulator, and runs it once for each
// processor.

#include "Command.h"
#include "RunRequest.h"
#include "wavelift/Sim/Options.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"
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
  --checks LIST      Change the checks: memory, races, hangs, strict-barriers,
                     each also with "no-", or none.
  --no-checks        The same as --checks none.
  --step-limit N     Count a block as hung after N wavefront instructions.
  --threads N        Run blocks on N threads, not on all cores.
  --rocm-path DIR    Where ROCm is, if not in $ROCM_PATH or a usual place.
  -o FILE            Keep the program.
  --print-flags      Print the flags with which another build can use the simulator.
  --verbose          Print each command.

Other flags go to Clang, after -O2. CUDA sources are ported first; HIP sources run
as written. The exit status is the program's, or 1 after a fault in a kernel, or 2
if the program could not be built.

examples:
  wavelift run --arch gfx90a --arch gfx1100 reduce.hip
  wavelift run -Iinclude -std=c++20 kernels.cu test.cpp -- --size 64
)";

namespace {
class Builder {
public:
  Builder(const RunRequest &Request, StringRef Folder)
      : Request(Request), Folder(Folder) {}
  /// Returns the program's path.
  Expected<std::string> build();

private:
  Arguments commonFlags() const;
  Arguments compileLine(const RunRequest::Input &Source, StringRef Language,
                        StringRef Object) const;
  Error runAll(ArrayRef<Arguments> Lines) const;

  const RunRequest &Request;
  std::string Folder;
  std::string Clang, Rocm, Library;
};
} // namespace

/// Whether a C++ file has to be compiled as HIP, as hipcc would compile it.
static bool hasDeviceCode(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File && any_of(std::array{"__global__", "__device__", "<<<",
                                   "hipLaunchKernelGGL", "hip/hip_runtime.h",
                                   "thrust/", "hipcub/", "rocprim/", ".cuh"},
                        [&](StringRef Sign) {
                          return (*File)->getBuffer().contains(Sign);
                        });
}

/// Clang's name for the language, or nothing for a file that is only linked.
static StringRef languageOf(const RunRequest::Input &Source) {
  if (!Source.Language.empty() && Source.Language != "none")
    return StringRef(Source.Language).starts_with("cu")
               ? "hip"
               : StringRef(Source.Language);
  StringRef Suffix = sys::path::extension(Source.Path);
  if (is_contained({".o", ".a", ".so"}, Suffix) ||
      StringRef(Source.Path).contains(".so."))
    return "";
  if (Suffix == ".c")
    return "c";
  bool IsPlain = is_contained({".cpp", ".cc", ".cxx", ".c++", ".C"}, Suffix);
  return IsPlain && !hasDeviceCode(Source.Path) ? "c++" : "hip";
}

Arguments Builder::commonFlags() const {
  Arguments Line{Clang, "-O2", "-Qunused-arguments", "--rocm-path=" + Rocm};
  for (const std::string &Arch : Request.Archs)
    Line.push_back("--offload-arch=" + Arch);
  return Line;
}

Arguments Builder::compileLine(const RunRequest::Input &Source,
                               StringRef Language, StringRef Object) const {
  Arguments Line = commonFlags();
  if (Language == "hip")
    append_range(Line, simulatorCompileFlags(Request.Relocatable));
  else
    append_values(Line, "-D__HIP_PLATFORM_AMD__", "-idirafter",
                  Rocm + "/include");
  for (const std::string &Flag : Request.CompilerFlags)
    if (Language != "c" || !StringRef(Flag).starts_with("-std=") ||
        !StringRef(Flag).contains("++"))
      Line.push_back(Flag);
  append_values(Line, "-x", Language.str(), "-c", Source.Path, "-o",
                Object.str());
  return Line;
}

static void printCommand(raw_ostream &OS, ArrayRef<std::string> Line) {
  interleave(
      Line, OS, [&](StringRef Word) { sys::printArg(OS, Word, false); }, " ");
  OS << '\n';
}

Error Builder::runAll(ArrayRef<Arguments> Lines) const {
  std::mutex Lock;
  std::string Problem;
  DefaultThreadPool Workers;
  for (const Arguments &Line : Lines) {
    if (Request.Verbose)
      printCommand(errs(), Line);
    Workers.async([&] {
      Expected<int> Status = execute(Line);
      std::scoped_lock Guard(Lock);
      if (!Status)
        Problem = toString(Status.takeError());
      else if (*Status != 0)
        Problem = "the program does not build";
    });
  }
  Workers.wait();
  return Problem.empty() ? Error::success() : createStringError(Problem);
}

Expected<std::string> Builder::build() {
  if (Error Problem = findClang().moveInto(Clang))
    return Problem;
  if (Error Problem = findRocm(Request.RocmPath).moveInto(Rocm))
    return Problem;
  if (Error Problem = findSimulatorLibrary().moveInto(Library))
    return Problem;

  std::vector<Arguments> Compiles;
  Arguments Link = commonFlags();
  for (const RunRequest::Input &Each : Request.Inputs) {
    StringRef Language = languageOf(Each);
    Link.push_back(Language.empty()
                       ? Each.Path
                       : formatv("{0}/{1}.o", Folder, Compiles.size()).str());
    if (!Language.empty())
      Compiles.push_back(compileLine(Each, Language, Link.back()));
  }
  std::string Program = Request.Output;
  if (Program.empty())
    Program =
        (Folder + "/" + sys::path::stem(Request.Inputs[0].Path)).str() + ".out";
  append_values(Link, "-fuse-ld=lld", "-pthread", "-o", Program);
  append_range(Link, Request.CompilerFlags);
  append_range(Link, simulatorLinkFlags(Library, Request.Relocatable));
  if (Error Problem = runAll(Compiles))
    return Problem;
  if (Error Problem = runAll(Link))
    return Problem;
  return Program;
}

/// Runs every processor's turn, and returns the first status that is not zero.
static int simulate(const RunRequest &Request, const std::string &Program) {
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
  outs() << "compile: ";
  printCommand(outs(), simulatorCompileFlags(Request.Relocatable));
  outs() << "link: ";
  printCommand(outs(), simulatorLinkFlags(*Library, Request.Relocatable));
  return ExitSuccess;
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
  if (Request->Inputs.empty())
    return fail("no source files; see `wavelift run --help`");
  for (const RunRequest::Input &Each : Request->Inputs) {
    if (!sys::fs::is_regular_file(Each.Path))
      return fail(Each.Path + (sys::fs::exists(Each.Path) ? ": not a file"
                                                          : ": no such file"));
    if (sys::fs::equivalent(Each.Path, Request->Output))
      return fail(Each.Path + ": the program would overwrite its own source");
  }

  SmallString<128> Folder;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory("wavelift-run", Folder))
    return fail("cannot make a temporary folder: " + Problem.message());
  scope_exit CleanUp([&] {
    consumeError(errorCodeToError(sys::fs::remove_directories(Folder)));
  });
  Expected<std::string> Program = Builder(*Request, Folder).build();
  return Program ? simulate(*Request, *Program) : fail(Program.takeError());
}

static const Command
    Run("run", "Run a program on simulated 64- and 32-lane wavefronts", run);

} // namespace wavelift
