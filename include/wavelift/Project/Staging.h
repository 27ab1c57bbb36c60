// Ports sources on the fly, for a compiler that is about to be run on them.

#ifndef WAVELIFT_PROJECT_STAGING_H
#define WAVELIFT_PROJECT_STAGING_H

#include "wavelift/Project/Project.h"

namespace wavelift {

struct StagedPort {
  Port Result;
  /// With these flags, Clang reads the ported text at the original paths and
  /// finds the support headers. Lines keep their numbers.
  std::vector<std::string> CompilerFlags;
};

/// Ports the files in `Options.Paths` and the headers that they include, and
/// writes what changed into \p Folder. HIP units stay exactly as they are.
llvm::Expected<StagedPort> portForCompiler(ProjectOptions Options,
                                           llvm::StringRef Folder);

} // namespace wavelift

#endif
