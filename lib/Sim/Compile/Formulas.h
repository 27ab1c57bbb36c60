// Arithmetic in compiled code. It has no meanings of its own: it applies a
// kernel's instruction to vectors, and doubts the lanes where that is
// undefined.

#ifndef WAVELIFT_LIB_SIM_COMPILE_FORMULAS_H
#define WAVELIFT_LIB_SIM_COMPILE_FORMULAS_H

#include "Code.h"

namespace llvm {
class Value;
} // namespace llvm

namespace wavelift::sim {

class Emitter;

/// Origin if the host's processor can do this arithmetic, else None.
Formula formulaOf(const llvm::Instruction &I);

/// For an operation whose formula is no access.
llvm::Value *emitFormula(Emitter &E, const Op &O);

} // namespace wavelift::sim

#endif
