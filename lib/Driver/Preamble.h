// Precompiles the headers that Clang includes before every HIP source. They
// take more than half of the time that a small program needs to compile.

#ifndef WAVELIFT_LIB_DRIVER_PREAMBLE_H
#define WAVELIFT_LIB_DRIVER_PREAMBLE_H

#include "wavelift/Driver/RunRequest.h"

namespace wavelift {

/// Returns a folder in the cache for `-include-pch`, with one file for the host
/// and one for each processor. Empty if the request's flags could change what
/// the headers mean, or if anything fails.
std::string findPreamble(const RunRequest &Request, llvm::StringRef Clang,
                         llvm::StringRef Rocm);

} // namespace wavelift

#endif
