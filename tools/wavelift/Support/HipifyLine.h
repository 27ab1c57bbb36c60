// HIPIFY's command line: the flags of hipify-perl and of hipify-clang together.

#ifndef WAVELIFT_TOOLS_SUPPORT_HIPIFYLINE_H
#define WAVELIFT_TOOLS_SUPPORT_HIPIFYLINE_H

#include "CommandLine.h"
#include "wavelift/Project/Project.h"

namespace wavelift {

class HipifyLine : public CommandLine {
public:
  HipifyLine();

  /// Parses what comes before "--", and keeps the rest as compiler flags.
  std::optional<int> parseWithCompilerFlags(llvm::ArrayRef<const char *> Line);
  /// Whether it is to act as hipify-clang, and not as hipify-perl.
  bool isClang() const {
    return Like ? Like.value() == "clang" : IsCalledClang;
  }
  /// hipify-clang exits with 1, and hipify-perl dies with 2 for a missing file.
  int troubleStatus() const { return isClang() ? 1 : 2; }
  bool writesNothing() const { return NoOutput || Examine; }
  bool excludes(llvm::StringRef Path) const;
  /// Empty if the flags go together.
  llvm::StringRef findMisuse(size_t FileCount) const;
  /// Without the paths.
  llvm::Expected<ProjectOptions> projectOptions() const;

  const Flag &InPlace =
      add({"inplace", "", "Change the file; perl keeps FILE.prehip"});
  const Flag &NoBackup = add({"no-backup", "", "Keep no FILE.prehip"});
  const Flag &Output = add({"output", "FILE", "Write to FILE", "o"});
  const Flag &OutputFolder = add({"o-dir", "DIR", "Write to DIR/FILE.hip"});
  const Flag &NoOutput = add({"no-output", "", "Write no port"});
  const Flag &PrintStats = add({"print-stats", "", "Count the changes"});
  const Flag &Examine =
      add({"examine", "", "The same as -no-output -print-stats"});
  const Flag &QuietWarnings =
      add({"quiet-warnings", "", "Report only what would go wrong silently"});
  const Flag &ExcludeFolders =
      add({"exclude-dirs", "DIR,...", "Skip the files in these folders"});
  const Flag &ExcludeFiles =
      add({"exclude-files", "FILE,...", "Skip these files"});
  const Flag &Build =
      add({"build", "DIR", "Take flags from DIR/compile_commands.json", "p"});
  const Flag &Include = add({"include", "DIR", "Search DIR for headers", "I"});
  const Flag &Define = add({"define", "NAME[=VALUE]", "Define a macro", "D"});
  const Flag &ExtraArgument =
      add({"extra-arg", "FLAG", "The same as FLAG after --"});
  const Flag &CudaPath =
      add({"cuda-path", "DIR", "Parse with the headers of this CUDA toolkit"});
  const Flag &Like = add({"like",
                          "perl|clang",
                          "Whose defaults to follow",
                          "",
                          {"perl", "clang"}});
  const Flag &Version = add({"version", "", "Print the version"});

private:
  std::vector<std::string> CompilerFlags;
  bool IsCalledClang = false;
};

} // namespace wavelift

#endif
