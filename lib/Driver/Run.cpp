#include "wavelift/Driver/Run.h"
#include "Preamble.h"
#include "wavelift/BuildFiles/NvccTable.h"
#include "wavelift/Project/Settings.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace wavelift {

namespace {
struct Job {
  std::string Source;
  std::string Language;
  std::string Object;
};

class Builder {
public:
  Builder(const RunRequest &Request, Build &Steps)
      : Request(Request), Steps(Steps) {}
  /// Returns the program's path.
  Expected<std::string> build();

private:
  Error port();
  Arguments commonFlags(bool ForDevice) const;
  Arguments compileLine(const Job &Unit) const;
  Error compile(const Job &Unit) const;
  Error compileAll(ArrayRef<Job> Units) const;

  const RunRequest &Request;
  Build &Steps;
  const std::string &Folder = Steps.folder();
  std::string Clang, Rocm, Library, Preamble;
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

/// Ports what is CUDA among the sources, as `wavelift port` would.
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
  Expected<StagedPort> Staged = Steps.port(std::move(Options));
  if (!Staged)
    return Staged.takeError();
  PortFlags = std::move(Staged->CompilerFlags);
  return Error::success();
}

Arguments Builder::commonFlags(bool ForDevice) const {
  Arguments Line{Clang, "-O2", "-Qunused-arguments", "--rocm-path=" + Rocm};
  // In plain C++, a processor would make -fopenmp offload to it.
  if (ForDevice)
    for (const std::string &Arch : Request.Archs)
      Line.push_back("--offload-arch=" + Arch);
  return Line;
}

Arguments Builder::compileLine(const Job &Unit) const {
  Arguments Line = commonFlags(Unit.Language == "hip");
  // HIP marks every status as one not to discard, where CUDA does not.
  Line.emplace_back("-Wno-unused-value");
  if (Unit.Language == "hip")
    append_range(Line, simulatorCompileFlags(Request.Relocatable));
  else
    append_values(Line, "-gline-tables-only", "-D__HIP_PLATFORM_AMD__",
                  "-idirafter", Rocm + "/include");
  for (const std::string &Flag : Request.CompilerFlags)
    if (Unit.Language != "c" || !StringRef(Flag).starts_with("-std=") ||
        !StringRef(Flag).contains("++"))
      Line.push_back(Flag);
  append_range(Line, PortFlags);
  append_values(Line, "-x", Unit.Language, "-c", Unit.Source, "-o",
                Unit.Object);
  return Line;
}

/// Whatever fails with the precompiled headers is tried again without them, so
/// they can only save time.
Error Builder::compile(const Job &Unit) const {
  Arguments Line = compileLine(Unit);
  if (Preamble.empty() || Unit.Language != "hip")
    return Steps.run(Line);
  Arguments Quick = Line;
  append_values(Quick, "-include-pch", Preamble);
  std::string Log = Unit.Object + ".log";
  if (!errorToBool(Steps.run(Quick, Log))) {
    if (auto Warnings = MemoryBuffer::getFile(Log))
      Steps.warn((*Warnings)->getBuffer());
    return Error::success();
  }
  if (Error Problem = Steps.run(Line))
    return Problem;
  removeFolder(Preamble);
  return Error::success();
}

Error Builder::compileAll(ArrayRef<Job> Units) const {
  std::vector<std::string> Problems(Units.size());
  DefaultThreadPool Workers;
  for (size_t Each = 0; Each < Units.size(); ++Each)
    Workers.async(
        [&, Each] { Problems[Each] = toString(compile(Units[Each])); });
  Workers.wait();
  erase(Problems, "");
  return Problems.empty() ? Error::success() : createStringError(Problems[0]);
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

  std::vector<Job> Compiles;
  Arguments Link = commonFlags(Request.Relocatable);
  for (const RunRequest::Input &Each : Request.Inputs) {
    StringRef Language = languageOf(Each);
    Link.push_back(Language.empty()
                       ? Each.Path
                       : formatv("{0}/{1}.o", Folder, Compiles.size()).str());
    if (!Language.empty())
      Compiles.push_back({Each.Path, Language.str(), Link.back()});
  }
  std::string Program = absolutePath(Request.Output);
  if (Request.Output.empty())
    Program =
        (Folder + "/" + sys::path::stem(Request.Inputs[0].Path)).str() + ".out";
  append_values(Link, "-fuse-ld=lld", "-pthread", "-o", Program);
  copy_if(Request.CompilerFlags, std::back_inserter(Link), [](StringRef Flag) {
    return !findCudaLibrary(libraryNamedBy(Flag));
  });
  append_range(Link, simulatorLinkFlags(Library, Clang, Request.Relocatable));
  // The program keeps those stand-ins for ROCm's libraries that it calls.
  Link.emplace_back("-Wl,--as-needed");
  copy_if(listFolder(sys::path::parent_path(Library)), std::back_inserter(Link),
          [](StringRef Path) { return Path.ends_with(".so"); });
  if (any_of(Compiles, [](const Job &Each) { return Each.Language == "hip"; }))
    Preamble = findPreamble(Request, Clang, Rocm);
  if (Error Problem = compileAll(Compiles))
    return Problem;
  if (Error Problem = Steps.run(Link))
    return Problem;
  return Program;
}

Expected<std::string> buildProgram(const RunRequest &Request, Build &Steps) {
  return Builder(Request, Steps).build();
}

} // namespace wavelift
