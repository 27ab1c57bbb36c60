// Tells build files by their names, and says what to do with the kinds that
// are not migrated.

#ifndef WAVELIFT_BUILDFILES_BUILDSYSTEMS_H
#define WAVELIFT_BUILDFILES_BUILDSYSTEMS_H

#include "wavelift/BuildFiles/Migration.h"

namespace wavelift {

enum class BuildSystem { CMake, Make, Python, Other };

struct BuildFileKind {
  BuildSystem System = BuildSystem::Other;
  bool IsTemplate = false;
  /// For the other systems: their name, and the way to a HIP build with them.
  llvm::StringRef Name;
  llvm::StringRef Advice;
};

/// Drops a suffix such as ".in" or ".jinja", and tells whether there was one.
bool consumeTemplateSuffix(llvm::StringRef &Name);

std::optional<BuildFileKind> buildFileKind(llvm::StringRef Path);

/// For a file of the other systems, going by the words in it.
BuildFacts inspectOtherBuildFile(llvm::StringRef Text);

/// What a module has to know of the project.
struct ModuleFacts {
  Style Spelling = Style::Hip;
  /// Whether Clang compiles OpenMP code, which then needs Clang's library.
  bool HasOpenMp = false;
  /// Whether CMake may install headers that include the support headers.
  bool InstallsHeaders = false;
  /// Whether it includes NVTX 3, which unlike ROCTX needs no library.
  bool HasNvtx = false;
  /// The macros by which its sources choose their own code for HIP.
  std::vector<std::string> Switches;
};

/// Fills in the placeholders of a file from lib/Compat/modules.
std::string instantiateModule(llvm::StringRef Text, const ModuleFacts &Facts);

} // namespace wavelift

#endif
