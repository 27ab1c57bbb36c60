// Which of a port's errors are in files that one build of it never reads.

#ifndef WAVELIFT_LIB_TESTING_UNBUILT_H
#define WAVELIFT_LIB_TESTING_UNBUILT_H

#include "wavelift/Testing/Trial.h"

namespace wavelift {

/// The files with errors that are neither among \p Compiled, which are paths
/// under \p Folder, nor named by one that is.
std::set<FileId> findUnbuilt(const Port &Result, llvm::StringRef Folder,
                             const std::set<std::string> &Compiled);

} // namespace wavelift

#endif
