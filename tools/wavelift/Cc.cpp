// wavelift cc: stands in for nvcc in an existing build.

#include "CcToolkit.h"
#include "Command.h"
#include "Toolchain.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Rules/Rules.h"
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

/// What a program prints; nothing if it fails.
static std::string outputOf(ArrayRef<std::string> Line) {
  std::optional<ProgramOutput> Run = expectedToOptional(ask(Line));
  return Run && Run->Status == 0 ? Run->Output : "";
}

static Words findArchitectures(const CcRequest &Request, bool Probes) {
  std::string Named = join(Request.Nvcc.Architectures, " ");
  if (Named.empty())
    Named = StringRef(std::getenv("HIPARCH"));
  if (Named.empty() && Request.Simulates)
    Named = "gfx90a gfx1100";
  if (Named.empty() && Probes)
    Named = outputOf(
        {(sys::path::parent_path(Request.Tools.Clang) + "/amdgpu-arch").str()});
  SmallVector<StringRef> Pieces;
  SplitString(Named, Pieces, " ,;\n");
  std::set<StringRef> Distinct(Pieces.begin(), Pieces.end());
  return Words(Distinct.begin(), Distinct.end());
}

static Error findTools(CcRequest &Request, StringRef Rocm, bool Links) {
  HipToolchain &Tools = Request.Tools;
  if (Error Failure = findClang().moveInto(Tools.Clang))
    return Failure;
  if (Error Failure = findRocm(Rocm).moveInto(Tools.Rocm))
    return Failure;
  if (Request.Simulates) {
    Expected<std::string> Library = findSimulatorLibrary();
    if (!Library)
      return Library.takeError();
    Tools.LibraryFolders.push_back(sys::path::parent_path(*Library).str());
    Tools.CompileFlags = simulatorCompileFlags(Request.Nvcc.IsRelocatable);
    // Beyond those that every link needs, which name the library.
    Words Plain = simulatorLinkFlags(*Library, /*Relocatable=*/false);
    Tools.DeviceLinkFlags = simulatorLinkFlags(*Library, /*Relocatable=*/true);
    erase_if(Tools.DeviceLinkFlags, [&](const std::string &Flag) {
      return is_contained(Plain, Flag);
    });
  }
  if (Tools.Rocm != "/usr" && sys::fs::exists(Tools.Rocm + "/lib"))
    Tools.LibraryFolders.push_back(Tools.Rocm + "/lib");
  // The host side of bfloat16 calls functions that GCC's library lacks.
  if (Links)
    Tools.Builtins = StringRef(outputOf({Tools.Clang, "--rtlib=compiler-rt",
                                         "-print-libgcc-file-name"}))
                         .trim();
  if (!sys::fs::exists(Tools.Builtins))
    Tools.Builtins.clear();
  return Error::success();
}

static Error checkRequest(CcRequest &Request) {
  const NvccCommand &Nvcc = Request.Nvcc;
  for (const std::string &Name : Request.DisabledRules)
    if (!findRule(Name))
      return createStringError("--disable: there is no rule '" + Name + "'");
  if (none_of(Nvcc.Inputs,
              [](auto &Each) { return Each.Is != NvccInput::LinkerFlag; }))
    return createStringError("no input files; see `wavelift cc --help`");
  bool Compiles =
      any_of(Nvcc.Inputs,
             [](auto &Each) { return Each.Is == NvccInput::Cuda; }) ||
      Nvcc.Stage == NvccStage::DeviceLink;
  bool Reads = Nvcc.Stage == NvccStage::Preprocess ||
               Nvcc.Stage == NvccStage::Dependencies;
  Request.Tools.Architectures =
      findArchitectures(Request, Compiles || Nvcc.Stage == NvccStage::Link);
  if (Compiles && !Reads && Request.Tools.Architectures.empty())
    return createStringError("found no AMD GPU to build for; name one, as in "
                             "--offload-arch=gfx90a or HIPARCH=gfx90a");
  if (Nvcc.Stage == NvccStage::Link)
    for (const std::string &Library : Nvcc.MissingLibraries)
      WithColor::warning(errs(), "wavelift")
          << "ROCm has no counterpart of -l" << Library
          << ", so it is left out\n";
  return Error::success();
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
  if (Error Failure = checkRequest(Request))
    return fail(std::move(Failure));
  return runCcRequest(std::move(Request));
}

static const Command Cc("cc", "Stand in for nvcc in an existing build", runCc);

} // namespace wavelift
