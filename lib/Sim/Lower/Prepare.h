// Rewrites a function's IR into the form that lowering expects.

#ifndef WAVELIFT_LIB_SIM_LOWER_PREPARE_H
#define WAVELIFT_LIB_SIM_LOWER_PREPARE_H

#include "llvm/IR/Function.h"

namespace wavelift::sim {

/// Stands for a trap that is reached when two masks, its arguments, differ.
constexpr llvm::StringLiteral MaskTrapName = "wavelift.mask.trap";
/// Takes an address, whether the value loaded from it is used, and its size.
constexpr llvm::StringLiteral NoteReadName = "wavelift.note.read";
/// Metadata on the loads that such a call speaks for.
constexpr llvm::StringLiteral DeferredReadName = "wavelift.deferred";

/// Afterwards there are no switches, all cycles are natural loops, and values
/// leave loops only through phis.
void prepare(llvm::Function &F);

/// The optimiser turns `t == 0 ? s[3] : 0` into a load by every lane, which is
/// no race. This adds NoteReadName calls for loads that some lanes discard.
void deferDiscardedReads(llvm::Function &F);

} // namespace wavelift::sim

#endif
