// Finds the source lines behind operations.

#ifndef WAVELIFT_LIB_SIM_CHECKERS_SOURCEPLACES_H
#define WAVELIFT_LIB_SIM_CHECKERS_SOURCEPLACES_H

#include "Code.h"
#include "wavelift/Sim/Report.h"

namespace wavelift::sim {

/// Whether the instruction has a line, and so has each call that it was inlined
/// from. The optimiser drops those that differ when it merges instructions.
bool hasLine(const llvm::Instruction &I);

/// The absolute path of the file that has it.
std::string pathOf(const llvm::DIScope &Scope);

/// The innermost line of the user's own code, and then the lines that called
/// it. Never empty.
std::vector<Remark> describeBacktrace(llvm::ArrayRef<const Op *> Trace);

inline std::string placeOf(llvm::ArrayRef<const Op *> Trace) {
  return describeBacktrace(Trace).front().Place;
}

/// The functions that the trace passes through, inlined or not, innermost
/// first.
std::vector<llvm::StringRef> functionsIn(llvm::ArrayRef<const Op *> Trace);

} // namespace wavelift::sim

#endif
