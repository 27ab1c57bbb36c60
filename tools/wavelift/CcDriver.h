// Carries out one of nvcc's command lines: ports each source on the fly, and
// runs the compilers and the linker.

#ifndef WAVELIFT_TOOLS_CCDRIVER_H
#define WAVELIFT_TOOLS_CCDRIVER_H

#include "wavelift/BuildFiles/HipCommands.h"
#include "wavelift/Project/Project.h"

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
/// Prints the warnings and errors, and returns whether there is an error.
bool reportForCompiler(const Port &Result, bool ShowsWarnings);

/// Returns the exit status.
int runCcRequest(CcRequest Request);

} // namespace wavelift

#endif
