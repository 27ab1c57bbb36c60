// wavelift cc: stands in for nvcc in an existing build.

#include "Support/Reporting.h"
#include "wavelift/Driver/Toolchain.h"
#include "wavelift/Driver/Toolkit.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Help =
    R"(Stands in for nvcc: ports each source and its headers on the fly, and compiles them as HIP.

usage: wavelift cc [OPTIONS] NVCC-ARGUMENTS...

  --offload-arch=ARCH  An AMD target, such as gfx90a. May repeat. The default is
                       $HIPARCH, and then this machine's GPUs.
  --rocm-path=DIR      Where ROCm is, if not in $ROCM_PATH or a usual place.
  --simulator          Build for the simulator, and link to it.
  --keep-going         Compile a source although its port has errors.
  --disable=RULE       Do not run this rule.
  --print-toolkit      Print a folder that stands in for /usr/local/cuda.
  -v, -dryrun          Print the commands; -dryrun does not run them.

Options that nvcc does not have go to the host compiler, so it can stand in for
that too. $NVCC_PREPEND_FLAGS and $NVCC_APPEND_FLAGS are read as nvcc reads them.

examples:
  make NVCC="wavelift cc" HIPARCH=gfx90a
  make NVCC="wavelift cc" CXX="wavelift cc" HIPARCH=gfx90a
  cmake -B build -DCMAKE_CUDA_COMPILER=wavelift-cc -DCMAKE_CUDA_FLAGS=--offload-arch=gfx90a
)";

// Build systems recognise nvcc, and choose its flags, by these words. The
// release is the one that wavelift/versions.h gives the sources.
static constexpr StringLiteral NvccVersion =
    "stands in for nvcc: NVIDIA (R) Cuda compiler driver\n"
    "Cuda compilation tools, release 12.9, V12.9.0\n";

namespace {
/// The options that are wavelift's own, and the rest.
struct OwnOptions {
  std::string Rocm;
  bool PrintsToolkit = false;
  Words Rest;
};
} // namespace

static OwnOptions takeOwnOptions(ArrayRef<std::string> All,
                                 CcRequest &Request) {
  OwnOptions Own;
  while (!All.empty()) {
    StringRef Word = All.consume_front();
    auto [Name, Value] = Word.split('=');
    if (Name == Word && !All.empty() &&
        is_contained({"--rocm-path", "--disable", "--offload-arch"}, Name))
      Value = All.consume_front();
    if (Name == "--rocm-path")
      Own.Rocm = Value;
    else if (Name == "--disable")
      append_range(Request.DisabledRules,
                   map_range(split(Value, ','), std::mem_fn(&StringRef::str)));
    else if (Name == "--offload-arch")
      Own.Rest.push_back((Name + "=" + Value).str());
    else if (Word == "--simulator")
      Request.Simulates = true;
    else if (Word == "--keep-going")
      Request.KeepsGoing = true;
    else if (Word == "--print-toolkit")
      Own.PrintsToolkit = true;
    else
      Own.Rest.push_back(Word.str());
  }
  return Own;
}

static int runRequest(CcRequest Request, StringRef Folder) {
  const NvccCommand &Nvcc = Request.Nvcc;
  if (Nvcc.Stage == NvccStage::Link)
    for (const std::string &Library : Nvcc.MissingLibraries)
      WithColor::warning(errs(), "wavelift")
          << "ROCm has no counterpart of -l" << Library
          << ", so it is left out\n";
  bool ShowsCommands = Nvcc.IsVerbose || Nvcc.IsDryRun;
  bool ShowsWarnings = !is_contained(Nvcc.HostFlags, "-w");
  Build Steps(Folder,
              {.OnCommand =
                   [&](ArrayRef<std::string> Line) {
                     if (ShowsCommands)
                       errs() << "#$ " + joinCommandLine(Line) + "\n";
                   },
               .OnPort =
                   [&](const Port &Result) {
                     reportForCompiler(Result, ShowsWarnings);
                   },
               .OnOutput = [](StringRef Text) { outs() << Text; }},
              Nvcc.IsDryRun);
  int Status = ExitSuccess;
  handleAllErrors(
      carryOut(std::move(Request), Steps),
      [&](const StepFailure &Step) { Status = Step.Status; },
      [&](const ErrorInfoBase &Other) { Status = fail(Other.message()); });
  return Status;
}

static int runCc(ArrayRef<const char *> Line) {
  Words All = splitCommandLine(std::getenv("NVCC_PREPEND_FLAGS"));
  append_range(All, Line.drop_front(2));
  append_range(All, splitCommandLine(std::getenv("NVCC_APPEND_FLAGS")));
  CcRequest Request;
  OwnOptions Own = takeOwnOptions(All, Request);
  NvccCommand &Nvcc = Request.Nvcc;
  if (Error Failure =
          parseNvccCommand(Own.Rest, readOptionsFile).moveInto(Nvcc))
    return fail(std::move(Failure));
  Nvcc.dropToolkitFolders();
  if (Nvcc.Stage == NvccStage::Help)
    outs() << Help;
  else if (Nvcc.Stage == NvccStage::Version)
    outs() << "wavelift " << version() << ' ' << NvccVersion;
  else if (Nvcc.Stage == NvccStage::ListTargets)
    outs() << (is_contained(All, "--list-gpu-code") ? "sm_90\n"
                                                    : "compute_90\n");
  if (Nvcc.Stage >= NvccStage::Version)
    return ExitSuccess;

  bool Links = Nvcc.Stage == NvccStage::Link || Nvcc.Stage == NvccStage::Run;
  // CMake asks for the toolkit without the flags that may name ROCm.
  bool IsProbe = is_contained(All, "__cmake_determine_cuda");
  if (Error Failure = findTools(Request, Own.Rocm, Links)) {
    if (!IsProbe)
      return fail(std::move(Failure));
    consumeError(std::move(Failure));
  }
  if (Own.PrintsToolkit || (Nvcc.IsVerbose && Links)) {
    Expected<std::string> Toolkit = standInToolkit(Request);
    if (!Toolkit)
      return fail(Toolkit.takeError());
    if (Own.PrintsToolkit)
      outs() << *Toolkit << '\n';
    else
      errs() << describeToolkit(Request, *Toolkit);
  }
  if (Own.PrintsToolkit || IsProbe)
    return ExitSuccess;
  if (Error Failure = completeRequest(Request))
    return fail(std::move(Failure));
  Expected<int> Status =
      withTemporaryFolder("wavelift-cc", [&](StringRef Folder) {
        return runRequest(std::move(Request), Folder);
      });
  return Status ? *Status : fail(Status.takeError());
}

static const Command Cc("cc", "Stand in for nvcc in an existing build", runCc);

} // namespace wavelift
