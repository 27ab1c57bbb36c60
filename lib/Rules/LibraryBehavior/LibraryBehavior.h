// The parts of the library-behavior rule.

#ifndef WAVELIFT_LIB_RULES_LIBRARYBEHAVIOR_LIBRARYBEHAVIOR_H
#define WAVELIFT_LIB_RULES_LIBRARYBEHAVIOR_LIBRARYBEHAVIOR_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Makes a library call run although its scratch size is zero.
void mendSkippedCalls(RuleContext &Ctx);

/// Reports code that relies on how NVIDIA numbers its hardware.
void reportHardwareNumbers(RuleContext &Ctx);

/// Reports kernels that reach the GPU as text or as files at run time.
void reportLoadedCode(RuleContext &Ctx);

/// Reports NVIDIA's libraries and functions that are found by name at run time.
void reportLookups(RuleContext &Ctx);

/// The uses of any of the toolkit's \p Names, in the order of the text.
std::vector<TokenRef> usesOfAny(const Program &Code,
                                llvm::ArrayRef<llvm::StringRef> Names);

} // namespace wavelift

#endif
