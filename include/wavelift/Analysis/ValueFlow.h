// Follows a number through the variables, parameters and results that get it.

#ifndef WAVELIFT_ANALYSIS_VALUEFLOW_H
#define WAVELIFT_ANALYSIS_VALUEFLOW_H

#include "wavelift/Analysis/Sites.h"

namespace wavelift {

/// Calls \p Visit on each expression that is computed from a source, from the
/// inside out and across functions. Where it returns true, that way ends. A
/// source that designates what a query or an `asm` sets stands for its reads.
void followValues(const Program &Code, llvm::ArrayRef<FunctionUse> Sources,
                  llvm::function_ref<bool(const Node &)> Visit);

/// Whether two expressions name the same variable, or the same field of one.
bool isSameObject(const Node &A, const Node &B);

} // namespace wavelift

#endif
