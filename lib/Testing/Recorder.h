// Sees each run of a compiler, whatever the build system. Scripts of the
// compilers' names come first in PATH, and leave a record of what was asked,
// where, and what came of it.

#ifndef WAVELIFT_LIB_TESTING_RECORDER_H
#define WAVELIFT_LIB_TESTING_RECORDER_H

#include "wavelift/Testing/Trial.h"
#include <map>

namespace wavelift {

struct CompilerRun {
  bool HasFailed = false;
  /// Where it ran.
  std::string Folder;
  std::vector<std::string> Arguments;
  /// Absolute.
  std::vector<std::string> Sources;
  bool Links = false;
  std::string Errors;
};

/// Writes the scripts, and returns the environment that uses them.
llvm::Expected<std::map<std::string, std::string>>
installRecorder(const TrialRequest &Request);
/// The runs that have ended since the last call.
std::vector<CompilerRun> takeCompilerRuns(const TrialRequest &Request);

} // namespace wavelift

#endif
