// The command line of `wavelift run`, which mixes its options with Clang's.

#ifndef WAVELIFT_DRIVER_RUNREQUEST_H
#define WAVELIFT_DRIVER_RUNREQUEST_H

#include "wavelift/Driver/Toolchain.h"

namespace wavelift {

struct RunRequest {
  struct Input {
    std::string Path;
    /// What the last -x before it said, if anything.
    std::string Language;
  };

  Arguments Archs;
  std::string RocmPath;
  /// The simulator's environment variables.
  std::vector<std::pair<std::string, std::string>> Settings;
  std::vector<Input> Inputs;
  Arguments CompilerFlags;
  /// Those of the compiler's flags that decide how the sources are read.
  Arguments ParserFlags;
  Arguments ProgramArguments;
  /// Where to keep the program, if anywhere.
  std::string Output;
  bool Relocatable = false;
  bool UsesCache = true;
  bool PrintsFlags = false;
  bool PrintsRocm = false;
  bool PrintsHelp = false;
  bool Verbose = false;
};

llvm::Expected<RunRequest> parseRunRequest(llvm::ArrayRef<const char *> Words);

} // namespace wavelift

#endif
