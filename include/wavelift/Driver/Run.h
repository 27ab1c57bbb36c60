// Builds the program that `wavelift run` runs.

#ifndef WAVELIFT_DRIVER_RUN_H
#define WAVELIFT_DRIVER_RUN_H

#include "wavelift/Driver/Build.h"
#include "wavelift/Driver/RunRequest.h"

namespace wavelift {

/// Ports, compiles and links. Returns the program's path.
llvm::Expected<std::string> buildProgram(const RunRequest &Request,
                                         Build &Steps);

} // namespace wavelift

#endif
