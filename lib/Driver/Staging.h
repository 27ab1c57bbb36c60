// Ports sources on the fly, for a compiler that is about to be run on them.

#ifndef WAVELIFT_LIB_DRIVER_STAGING_H
#define WAVELIFT_LIB_DRIVER_STAGING_H

#include "wavelift/Driver/Build.h"

namespace wavelift {

/// As Build::port, with what changed written into \p Folder.
llvm::Expected<StagedPort> portForCompiler(ProjectOptions Options,
                                           llvm::StringRef Folder);

} // namespace wavelift

#endif
