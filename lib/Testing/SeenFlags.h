// The flags with which the build has really compiled each source, kept as a
// compilation database of the original project. A port that is made with them
// analyses the branches and the headers that the compiler sees.

#ifndef WAVELIFT_LIB_TESTING_SEENFLAGS_H
#define WAVELIFT_LIB_TESTING_SEENFLAGS_H

#include "Recorder.h"

namespace wavelift {

/// Adds \p Runs to what earlier ones showed, or with \p IsAll replaces that.
/// Returns whether the database has changed.
llvm::Expected<bool> keepSeenFlags(const TrialRequest &Request,
                                   llvm::StringRef Root,
                                   llvm::ArrayRef<CompilerRun> Runs,
                                   bool IsAll);

} // namespace wavelift

#endif
