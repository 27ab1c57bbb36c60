// Runs the blocks of a launch on several threads.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_GRID_H
#define WAVELIFT_LIB_SIM_EXECUTE_GRID_H

#include "Block.h"

namespace wavelift::sim {

/// Uses the calling thread, and those of Helpers if that is not null.
Outcome runGrid(LaunchContext &Context, llvm::ThreadPoolInterface *Helpers);

/// Kernel::TurnsEnd, for a kernel that is followed by all that it may call.
uint32_t findEndOfTurns(llvm::ArrayRef<const FunctionCode *> Reached);

} // namespace wavelift::sim

#endif
