// What a compilation database says about each source.

#ifndef WAVELIFT_LIB_PROJECT_BUILDFLAGS_H
#define WAVELIFT_LIB_PROJECT_BUILDFLAGS_H

#include "llvm/Support/Error.h"
#include <map>

namespace wavelift {

struct SourceFlags {
  /// In ParseJob's form.
  std::vector<std::string> Flags;
  bool HasDeviceCode = false;
};

/// By each source's real path. \p Location is compile_commands.json or its
/// folder.
llvm::Expected<std::map<std::string, SourceFlags>>
readBuildFlags(llvm::StringRef Location);

} // namespace wavelift

#endif
