// The commands that build and test a PyTorch extension, with the Python that is
// in PATH and the stand-in for a GPU that is in torch/.

#ifndef WAVELIFT_LIB_TESTING_TORCHBUILD_H
#define WAVELIFT_LIB_TESTING_TORCHBUILD_H

#include "wavelift/Driver/Toolchain.h"
#include "wavelift/Testing/Trial.h"

namespace wavelift {

/// Writes the stand-in's sources, and returns the command that builds it.
llvm::Expected<Arguments> stageTorchDevice(const TrialRequest &Request);
/// The environment that has Python use it, and find the packages in \p Folder.
std::map<std::string, std::string> torchVariables(const TrialRequest &Request,
                                                  llvm::StringRef Folder);
/// Empty if the extension is built as it runs.
Arguments torchBuildLine(llvm::StringRef Folder);
Arguments pytestLine();

} // namespace wavelift

#endif
