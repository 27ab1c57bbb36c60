// Carries out one of nvcc's command lines: ports each source on the fly, and
// runs the compilers and the linker.

#ifndef WAVELIFT_DRIVER_CC_H
#define WAVELIFT_DRIVER_CC_H

#include "wavelift/BuildFiles/HipCommands.h"
#include "wavelift/Driver/Build.h"

namespace wavelift {

struct CcRequest {
  NvccCommand Nvcc;
  HipToolchain Tools;
  Words DisabledRules;
  /// Whether a source is compiled although its port has errors.
  bool KeepsGoing = false;
  bool Simulates = false;
};

/// The options with which a source is ported for a command. They come from the
/// nearest `.wavelift` file, where there is one.
llvm::Expected<ProjectOptions> optionsForSource(const NvccCommand &Command,
                                                const NvccInput &Source);

/// Fills in the request's tools, with ROCm from \p Rocm if that is given.
llvm::Error findTools(CcRequest &Request, llvm::StringRef Rocm, bool Links);
/// Checks the request, and fills in the processors to build for.
llvm::Error completeRequest(CcRequest &Request);

llvm::Error carryOut(CcRequest Request, Build &Steps);

} // namespace wavelift

#endif
