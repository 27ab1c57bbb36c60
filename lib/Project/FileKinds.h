// What a file is, going by its name.

#ifndef WAVELIFT_LIB_PROJECT_FILEKINDS_H
#define WAVELIFT_LIB_PROJECT_FILEKINDS_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// Nothing for a file that is only copied, unless some code includes it.
std::optional<FileRole> roleOf(llvm::StringRef Path);

} // namespace wavelift

#endif
