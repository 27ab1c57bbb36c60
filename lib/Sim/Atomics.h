// The arithmetic of atomic operations.

#ifndef WAVELIFT_SIM_ATOMICS_H
#define WAVELIFT_SIM_ATOMICS_H

#include "Code.h"

namespace wavelift::sim {

/// The value that an `atomicrmw` of this many bits leaves in memory.
uint64_t applyAtomic(const llvm::Instruction &Update, unsigned Bits,
                     uint64_t Old, uint64_t Operand);

} // namespace wavelift::sim

#endif
