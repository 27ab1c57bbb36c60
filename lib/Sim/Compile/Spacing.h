// Tells in compiled code whether a group's addresses are evenly spaced.

#ifndef WAVELIFT_LIB_SIM_COMPILE_SPACING_H
#define WAVELIFT_LIB_SIM_COMPILE_SPACING_H

#include "Emitter.h"

namespace wavelift::sim {

/// An address that is linear in the thread's index needs no vectors at all.
/// Most others are a base that all lanes share, plus a multiple of a narrow
/// index. To compare the indices takes half the vectors, and no multiplying.
class Spacing {
public:
  Spacing(Emitter &E, llvm::Value *Addresses);

  /// The address of the group's first lane, be that active or not.
  llvm::Value *first() const { return First; }
  /// Whether each active lane's is so many bytes after its neighbour's.
  llvm::Value *is(uint64_t Stride) const;
  llvm::Value *addresses() const;

private:
  void findIndex();

  Emitter &E;
  llvm::Value *Addresses, *First;
  /// From one lane to the next, if the addresses are linear.
  llvm::Value *Step = nullptr;
  /// Null if the addresses have another form.
  llvm::Value *Index = nullptr;
  uint64_t Scale = 1;
};

} // namespace wavelift::sim

#endif
