// A port as a unified diff.

#ifndef WAVELIFT_REPORT_DIFF_H
#define WAVELIFT_REPORT_DIFF_H

#include "wavelift/Core/Port.h"
#include "llvm/Support/raw_ostream.h"

namespace wavelift {

/// What is now at a path that a port adds a file at, if anything.
using ExistingText =
    llvm::function_ref<std::optional<std::string>(llvm::StringRef Path)>;

/// For `git apply` or `patch -p1` in \p Folder, which must hold the port's
/// root.
void printDiff(const Port &Result, llvm::StringRef Folder,
               ExistingText Existing, llvm::raw_ostream &OS);

} // namespace wavelift

#endif
