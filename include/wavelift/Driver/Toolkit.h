// A folder laid out like the CUDA toolkit, for build systems that ask nvcc
// where its headers and libraries are and then use them without it.

#ifndef WAVELIFT_DRIVER_TOOLKIT_H
#define WAVELIFT_DRIVER_TOOLKIT_H

#include "wavelift/Driver/Cc.h"

namespace wavelift {

/// Makes it in the cache if it is not there yet, and returns its path.
llvm::Expected<std::string> standInToolkit(const CcRequest &Request);

/// The lines of `nvcc -v` from which CMake learns about the toolkit.
std::string describeToolkit(const CcRequest &Request, llvm::StringRef Toolkit);

} // namespace wavelift

#endif
