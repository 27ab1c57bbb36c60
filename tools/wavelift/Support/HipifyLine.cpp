#include "HipifyLine.h"
#include "Files.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

HipifyLine::HipifyLine()
    : CommandLine(
          "hipify",
          {"[OPTIONS] FILE... [-- COMPILER-FLAGS]",
           "Stands in for hipify-perl, which writes to stdout, or for "
           "hipify-clang, which\n"
           "writes FILE.hip. A link with either name runs it too. Options take "
           "one dash or\n"
           "two. Each output has the support code that it needs pasted in. As "
           "with HIPIFY,\n"
           "findings do not change the exit status.",
           {{"Print the port of one file", "wavelift hipify kernel.cu"},
            {"Port in place, keeping the originals",
             "wavelift hipify -inplace src/*.cu src/*.cuh"},
            {"Write hip/kernel.cu.hip", "wavelift hipify --like clang -o-dir "
                                        "hip kernel.cu -- -Iinclude"}}}) {
  // These choose among HIPIFY's ways of working, and leave our port as it is.
  for (StringRef Name :
       {"cuda-kernel-execution-syntax", "hip-kernel-execution-syntax",
        "default-preprocessor", "skip-excluded-preprocessor-conditional-blocks",
        "experimental", "miopen", "roc", "save-temps",
        "no-undocumented-features", "no-warnings-on-undocumented-features",
        "use-hip-data-types", "v"})
    add({Name});
  for (StringRef Name :
       {"clang-resource-directory", "cuda-gpu-arch", "temp-dir", "whitelist"})
    add({Name, "VALUE"});
}

std::optional<int>
HipifyLine::parseWithCompilerFlags(ArrayRef<const char *> Line) {
  IsCalledClang = sys::path::filename(Line.front()).starts_with("hipify-clang");
  ArrayRef<const char *> Own =
      Line.take_until([](StringRef Word) { return Word == "--"; });
  std::optional<int> Done = parse(Own);
  append_range(CompilerFlags, ExtraArgument.values());
  append_range(CompilerFlags,
               Line.drop_front(std::min(Own.size() + 1, Line.size())));
  return Done == ExitTrouble ? troubleStatus() : Done;
}

bool HipifyLine::excludes(StringRef Path) const {
  auto Lists = [](const Flag &List, StringRef Wanted) {
    return any_of(List.values(), [&](StringRef Names) {
      return any_of(split(Names, ','), [&](StringRef Name) {
        return sys::fs::equivalent(Name, Wanted);
      });
    });
  };
  StringRef Folder = sys::path::parent_path(Path);
  return Lists(ExcludeFiles, Path) ||
         Lists(ExcludeFolders, Folder.empty() ? "." : Folder);
}

StringRef HipifyLine::findMisuse(size_t FileCount) const {
  if (Like && !is_contained(Like.Spec.Choices, Like.value()))
    return "--like takes perl or clang";
  if (FileCount == 0)
    return "name the files to port";
  if (Output && FileCount > 1 && (isClang() || !InPlace))
    return "-o takes the port of one file only";
  if (InPlace && OutputFolder)
    return "-inplace and -o-dir do not go together";
  if (isClang() && bool(InPlace) + bool(Output) + bool(NoOutput) > 1)
    return "give only one of -inplace, -o and -no-output";
  return "";
}

Expected<ProjectOptions> HipifyLine::projectOptions() const {
  std::vector<std::string> Words;
  for (const std::string &Folder : Include.values())
    Words.push_back("-I" + Folder);
  for (const std::string &Macro : Define.values())
    Words.push_back("-D" + Macro);
  append_range(Words, CompilerFlags);
  Expected<NvccCommand> Compile = parseNvccCommand(Words, readOptionsFile);
  if (!Compile)
    return Compile.takeError();

  ProjectOptions Options;
  Options.Flags = Compile->parserFlags(currentFolder());
  Options.BuildFolder = Build.value();
  // Scripts name a toolkit because HIPIFY needs one. We do not.
  if (sys::fs::is_directory(CudaPath.value()))
    Options.CudaPath = CudaPath.value();
  Options.CacheFolder = defaultCacheFolder();
  Options.TreatsFilesAsDeviceCode = true;
  Options.InlinesSupport = true;
  Options.Port.SeesWholeProject = false;
  Options.Port.PortsOneFile = true;
  return Options;
}

} // namespace wavelift
