// A project that PyTorch builds. On ROCm, PyTorch first runs a hipify of its
// own over the sources, which replaces words wherever they stand.

#ifndef WAVELIFT_LIB_PROJECT_TORCHEXTENSION_H
#define WAVELIFT_LIB_PROJECT_TORCHEXTENSION_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

/// Whether a Python file builds an extension, or no build is in view and the
/// sources include PyTorch's headers.
bool isTorchExtension(llvm::ArrayRef<ProgramFile> Files);

/// Makes the generated headers survive that pass.
void shieldFromHipify(std::vector<GeneratedFile> &Files);

} // namespace wavelift

#endif
