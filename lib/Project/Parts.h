// Ports a large tree of separate programs a part at a time. Memory then holds
// the code of one part, and an edit costs the analysis of one.

#ifndef WAVELIFT_LIB_PROJECT_PARTS_H
#define WAVELIFT_LIB_PROJECT_PARTS_H

#include "Load.h"

namespace wavelift {

struct Outcome {
  Port Result;
  /// As ParseInput has it, for each part.
  std::vector<std::string> Consulted;
  /// False if a unit passed a limit, perhaps only since the machine was busy.
  bool IsComplete = true;
};

/// False if some file of the port depends on the code of the whole project.
bool mayBeSplit(const ProjectOptions &Options);

/// A project that is small, or all of a piece, is one part.
llvm::Expected<Outcome> portInParts(const ProjectOptions &Options,
                                    const FoundTree &Tree, LoadedFiles Loaded);

} // namespace wavelift

#endif
