// The arithmetic of atomic operations.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ATOMICS_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ATOMICS_H

#include "Code.h"

namespace wavelift::sim {

/// The value that an `atomicrmw` of this many bits leaves in memory.
uint64_t applyAtomic(const llvm::Instruction &Update, unsigned Bits,
                     uint64_t Old, uint64_t Operand);

} // namespace wavelift::sim

#endif
