// Builds the program that `wavelift run` runs.

#ifndef WAVELIFT_TOOLS_RUNBUILD_H
#define WAVELIFT_TOOLS_RUNBUILD_H

#include "RunRequest.h"

namespace wavelift {

/// Ports, compiles and links, with \p Folder for the files in between. Returns
/// the program's path.
llvm::Expected<std::string> buildProgram(const RunRequest &Request,
                                         llvm::StringRef Folder);

} // namespace wavelift

#endif
