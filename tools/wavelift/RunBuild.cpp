#include "RunBuild.h"
#include "Reporting.h"
#include "wavelift/Project/Settings.h"
#include "wavelift/Project/Staging.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace wavelift {

namespace {
class Builder {
public:
  Builder(const RunRequest &Request, StringRef Folder)
      : Request(Request), Folder(Folder) {}
  /// Returns the program's path.
  Expected<std::string> build();

private:
  Error port();
  Arguments commonFlags() const;
  Arguments compileLine(const RunRequest::Input &Source, StringRef Language,
                        StringRef Object) const;
  Error runAll(ArrayRef<Arguments> Lines) const;

  const RunRequest &Request;
  std::string Folder;
  std::string Clang, Rocm, Library;
  /// What makes Clang see the ported text.
  Arguments PortFlags;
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

/// Ports what is CUDA among the sources, as `wavelift port` would, and prints
/// the findings that need the user.
Error Builder::port() {
  std::vector<std::string> Paths;
  for (const RunRequest::Input &Each : Request.Inputs)
    if (!languageOf(Each).empty())
      Paths.push_back(Each.Path);
  if (all_of(Paths, [](StringRef Path) { return Path.ends_with(".hip"); }))
    return Error::success();
  Expected<Settings> Chosen = readNearestConfig(Paths);
  if (!Chosen)
    return Chosen.takeError();
  ProjectOptions Options = Chosen->forPaths(Paths);
  append_range(Options.Flags, Request.ParserFlags);
  Options.TreatsFilesAsDeviceCode =
      all_of(Request.Inputs, [](const auto &Each) {
        return StringRef(Each.Language).starts_with("cu");
      });
  Expected<StagedPort> Staged = portForCompiler(Options, Folder);
  if (!Staged)
    return Staged.takeError();
  Report Findings = makeReport(Staged->Result, /*AppliesFixes=*/true);
  erase_if(Findings.Findings, [&](const Finding *Each) {
    return !Request.Verbose &&
           (Each->Severity < Level::Warning || Findings.isFixed(*Each));
  });
  printToStderr(Findings, printText);
  PortFlags = std::move(Staged->CompilerFlags);
  return Error::success();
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
  // HIP marks every status as one not to discard, where CUDA does not.
  Line.emplace_back("-Wno-unused-value");
  if (Language == "hip")
    append_range(Line, simulatorCompileFlags(Request.Relocatable));
  else
    append_values(Line, "-D__HIP_PLATFORM_AMD__", "-idirafter",
                  Rocm + "/include");
  for (const std::string &Flag : Request.CompilerFlags)
    if (Language != "c" || !StringRef(Flag).starts_with("-std=") ||
        !StringRef(Flag).contains("++"))
      Line.push_back(Flag);
  append_range(Line, PortFlags);
  append_values(Line, "-x", Language.str(), "-c", Source.Path, "-o",
                Object.str());
  return Line;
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
  if (Error Problem = port())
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

Expected<std::string> buildProgram(const RunRequest &Request,
                                   StringRef Folder) {
  return Builder(Request, Folder).build();
}

} // namespace wavelift
