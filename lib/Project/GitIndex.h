// Reads which files a git repository tracks, without running git.

#ifndef WAVELIFT_LIB_PROJECT_GITINDEX_H
#define WAVELIFT_LIB_PROJECT_GITINDEX_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace wavelift {

/// The paths in an index of version 2, 3 or 4, as far as it is intact. An
/// object's name has \p HashBytes.
std::vector<std::string> parseGitIndex(llvm::StringRef Bytes, size_t HashBytes);

/// Relative to \p Top, the folder that holds `.git`, and sorted.
std::vector<std::string> trackedFiles(llvm::StringRef Top);

} // namespace wavelift

#endif
