// Python files that build a PyTorch extension: a setup.py, or one that calls
// cpp_extension.load.

#ifndef WAVELIFT_BUILDFILES_PYTHON_H
#define WAVELIFT_BUILDFILES_PYTHON_H

#include "wavelift/BuildFiles/Migration.h"

namespace wavelift {

/// Where the file asks PyTorch to build CUDA code, if it does.
std::optional<TextSpan> findExtensionBuild(llvm::StringRef Text);

/// Has the file load wavelift/extension.py before it imports from PyTorch.
Migration migratePython(llvm::StringRef Text, const MigrationOptions &Options);

} // namespace wavelift

#endif
