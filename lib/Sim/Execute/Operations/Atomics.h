// The arithmetic of atomic operations.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ATOMICS_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ATOMICS_H

#include "Code.h"
#include "llvm/Support/Endian.h"
#include <cstring>

namespace llvm {
class Type;
} // namespace llvm

namespace wavelift::sim {

/// Gives the value that an `atomicrmw` leaves in memory.
class AtomicUpdate {
public:
  explicit AtomicUpdate(const Op &Site);
  uint64_t operator()(uint64_t Old, uint64_t Operand) const {
    return Apply(Element, Bits, Old, Operand);
  }

private:
  uint64_t (*Apply)(const llvm::Type &, unsigned, uint64_t, uint64_t);
  const llvm::Type &Element;
  unsigned Bits;
};

/// An atomic variable has at most 8 bytes, and mostly 4.
inline uint64_t readWord(const char *Bytes, uint64_t Size) {
  if (Size == 4)
    return llvm::support::endian::read32le(Bytes);
  uint64_t Word = 0;
  std::memcpy(&Word, Bytes, Size);
  return Word;
}

inline void writeWord(char *Bytes, uint64_t Size, uint64_t Word) {
  if (Size == 4)
    llvm::support::endian::write32le(Bytes, Word);
  else
    std::memcpy(Bytes, &Word, Size);
}

} // namespace wavelift::sim

#endif
