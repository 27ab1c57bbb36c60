// The arithmetic of atomic operations.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ATOMICS_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ATOMICS_H

#include "Code.h"
#include <cstring>

namespace wavelift::sim {

/// The value that an `atomicrmw` of this many bits leaves in memory.
uint64_t applyAtomic(const llvm::Instruction &Update, unsigned Bits,
                     uint64_t Old, uint64_t Operand);

/// An atomic variable has at most 8 bytes, and mostly 4.
inline uint64_t readWord(const char *Bytes, uint64_t Size) {
  uint64_t Word = 0;
  Size == 4 ? std::memcpy(&Word, Bytes, 4) : std::memcpy(&Word, Bytes, Size);
  return Word;
}

inline void writeWord(char *Bytes, uint64_t Size, uint64_t Word) {
  Size == 4 ? std::memcpy(Bytes, &Word, 4) : std::memcpy(Bytes, &Word, Size);
}

} // namespace wavelift::sim

#endif
