#include "wavelift/BuildFiles/BuildSystems.h"
#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {
namespace {

struct OtherSystem {
  /// File names and suffixes, in lower case.
  StringRef Names;
  StringRef Title;
  StringRef Advice;
};

constexpr StringLiteral UseClang =
    "compile its CUDA sources with `clang++ -x hip`, and link amdhip64 in "
    "place of cudart";

constexpr OtherSystem OtherSystems[] = {
    {"makefile.am configure.ac", "Autotools",
     "configure it with NVCC=\"wavelift cc\", or give it a rule for the HIP "
     "compiler"},
    {"setup.py", "setuptools",
     "compile its CUDA sources with hipcc; only PyTorch's CUDAExtension is "
     "migrated"},
    {"build.bazel workspace.bazel .bzl", "Bazel", UseClang},
    {"meson.build", "Meson", UseClang},
    {"sconstruct sconscript", "SCons", UseClang},
    {"xmake.lua", "xmake", UseClang},
    {"premake5.lua premake4.lua", "Premake", UseClang},
    {".pro .pri", "qmake", UseClang},
    {"build.rs", "Cargo", UseClang},
    {".vcxproj", "Visual Studio",
     "switch it to the HIP SDK's toolset, and link amdhip64 in place of "
     "cudart"},
    {".sh .bash .bat", "scripted",
     "run `wavelift cc` in place of nvcc, or `clang++ -x hip`"},
};

std::optional<TextSpan> findAny(StringRef Text,
                                std::initializer_list<StringRef> Needles) {
  uint32_t Begin = 0;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Code = Line.ltrim();
    for (StringRef Needle : Needles)
      if (size_t At = Line.find(Needle); At != StringRef::npos &&
                                         !Code.starts_with("#") &&
                                         !Code.starts_with("//"))
        return TextSpan{uint32_t(Begin + At),
                        uint32_t(Begin + At + Needle.size())};
    Begin += Line.size() + 1;
  }
  return std::nullopt;
}

std::string replaceAll(StringRef Text, StringRef From, StringRef To) {
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, From);
  return join(Pieces, To);
}

} // namespace

bool consumeTemplateSuffix(StringRef &Name) {
  return any_of(std::array{".in", ".jinja", ".jinja2", ".j2", ".template",
                           ".tmpl", ".tpl", ".mako", ".cmakein", ".erb",
                           ".mustache"},
                [&](StringRef Suffix) { return Name.consume_back(Suffix); });
}

std::optional<BuildFileKind> buildFileKind(StringRef Path) {
  StringRef Exact = sys::path::filename(Path);
  std::string Lower = Exact == "BUILD" ? "build.bazel" : Exact.lower();
  StringRef Name = Lower;
  bool IsTemplate = consumeTemplateSuffix(Name);
  StringRef Suffix = sys::path::extension(Name);
  for (const OtherSystem &Each : OtherSystems)
    for (StringRef Known : split(Each.Names, ' '))
      if (Known == Name || Known == Suffix)
        return BuildFileKind{BuildSystem::Other, IsTemplate, Each.Title,
                             Each.Advice};
  if (Name == "cmakelists.txt" || Suffix == ".cmake")
    return BuildFileKind{BuildSystem::CMake, IsTemplate};
  bool IsLeftover =
      is_contained({".bak", ".orig", ".rej", ".old", ".md", ".txt"}, Suffix) ||
      Name.ends_with("~");
  if (!IsLeftover &&
      (Name == "gnumakefile" || Name == "makefile" || Name == "make.inc" ||
       Name.starts_with("makefile.") || Name.starts_with("makefile_") ||
       Name.starts_with("makefile-") || is_contained({".mk", ".mak"}, Suffix)))
    return BuildFileKind{BuildSystem::Make, IsTemplate};
  return std::nullopt;
}

BuildFacts inspectOtherBuildFile(StringRef Text) {
  // A script that only installs the toolkit, or looks for it, builds nothing.
  if (!Regex("\\.cu([^a-z]|$)|CUDAExtension|'cuda'|-lcudart|cuda\\(true")
           .match(Text))
    return {};
  return {.Cuda = findAny(Text,
                          {"nvcc ", "nvcc\"", "nvcc'", "NVCC", "CUDAExtension",
                           "cuda_library", "<CudaCompile", "'cuda'", "cudart",
                           ".cu\"", ".cu'", ".cuda(true)"}),
          .Hip = findAny(Text, {"hipcc", "-x hip", "amdhip64", "wavelift cc"})};
}

std::string instantiateModule(StringRef Text, const ModuleFacts &Facts) {
  std::string Libraries;
  size_t Column = 0;
  for (const CudaLibrary &Each : cudaLibraries()) {
    std::string Entry = (Each.Name + ":" + join(Each.Targets, ":")).str();
    Column += Entry.size() + 1;
    if (Column > 80) {
      Libraries += " \\\n ";
      Column = Entry.size();
    }
    Libraries += (Libraries.empty() ? "" : " ") + Entry;
  }
  std::string Result = replaceAll(Text, "@NVCC_OPTIONS@\n", nvccTableText());
  Result = replaceAll(Result, "@LIBRARIES@", Libraries);
  Result = replaceAll(Result, "@SWITCHES@", join(Facts.Switches, " "));
  Result = replaceAll(Result, "@NVTX@", Facts.HasNvtx ? "yes" : "no");
  Result = replaceAll(Result, "@OPENMP@", Facts.HasOpenMp ? "yes" : "no");
  Result =
      replaceAll(Result, "@INSTALLS@", Facts.InstallsHeaders ? "yes" : "no");
  return replaceAll(Result, "@STYLE@",
                    Facts.Spelling == Style::Dual ? "dual" : "hip");
}

} // namespace wavelift
