// The generated files that let sources in dual style keep CUDA's names.

#ifndef WAVELIFT_LIB_PROJECT_DUALHEADER_H
#define WAVELIFT_LIB_PROJECT_DUALHEADER_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

/// wavelift/cuda_to_hip.h, and the headers in wavelift/forward. Of two aliases
/// for one name, the later holds.
std::vector<GeneratedFile> makeDualFiles(const Program &Code,
                                         llvm::ArrayRef<Alias> Aliases);

} // namespace wavelift

#endif
