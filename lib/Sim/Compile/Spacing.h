// Tells in compiled code whether a group's addresses are evenly spaced.

#ifndef WAVELIFT_LIB_SIM_COMPILE_SPACING_H
#define WAVELIFT_LIB_SIM_COMPILE_SPACING_H

#include "Emitter.h"

namespace wavelift::sim {

/// Most addresses are a base that all lanes share, plus a multiple of a narrow
/// index. To compare the indices takes half the vectors, and no multiplying.
class Spacing {
public:
  Spacing(Emitter &E, llvm::Value *Addresses);

  /// The address of the group's first lane, be that active or not.
  llvm::Value *first() const { return First; }
  /// Whether each active lane's is so many bytes after its neighbour's.
  llvm::Value *is(uint64_t Stride) const;

private:
  Emitter &E;
  llvm::Value *Addresses, *First;
  /// Null if the addresses have another form.
  llvm::Value *Index = nullptr;
  uint64_t Scale = 1;
};

} // namespace wavelift::sim

#endif
