// The parts of the library-behavior rule.

#ifndef WAVELIFT_LIB_RULES_LIBRARYBEHAVIOR_LIBRARYBEHAVIOR_H
#define WAVELIFT_LIB_RULES_LIBRARYBEHAVIOR_LIBRARYBEHAVIOR_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Makes a library call run although its scratch size is zero.
void mendSkippedCalls(RuleContext &Ctx);

/// Includes the headers that give the runtime's calls CUDA's behaviour.
void wrapRuntime(RuleContext &Ctx);
/// Likewise for textures that gfx90a will not filter.
void mendFiltering(RuleContext &Ctx);
/// Whether a program that the file may be part of has one of these files.
bool hasCause(const Program &Code, FileId Id, llvm::ArrayRef<FileId> Causes);
/// Likewise one of these names.
bool programHas(const Program &Code, FileId Id,
                llvm::ArrayRef<llvm::StringRef> Names);

/// Mends or reports what cuBLAS and cuRAND answer otherwise than ROCm.
void mendLibraryCalls(RuleContext &Ctx);

/// Reports what ROCm's runtime refuses, and no header can supply.
void reportRefusals(RuleContext &Ctx);

/// Mends or reports code that relies on how NVIDIA numbers its hardware.
void reportHardwareNumbers(RuleContext &Ctx);

/// Reports kernels that reach the GPU as text or as files at run time.
void reportLoadedCode(RuleContext &Ctx);

/// Reports NVIDIA's libraries and functions that are found by name at run time.
void reportLookups(RuleContext &Ctx);

/// The uses of any of the toolkit's \p Names, in the order of the text.
std::vector<TokenRef> usesOfAny(const Program &Code,
                                llvm::ArrayRef<llvm::StringRef> Names);

/// The files that have any of the names, in order.
std::vector<FileId> filesWith(const Program &Code,
                              llvm::ArrayRef<llvm::StringRef> Names);
/// Has a support header stand in for the toolkit's function at \p At.
void wrapCall(RuleContext &Ctx, TokenRef At, llvm::StringRef Header);
/// The same for each use of \p Calls in a program that has one of the \p
/// Causes.
void wrapCalls(RuleContext &Ctx, llvm::ArrayRef<llvm::StringRef> Calls,
               llvm::ArrayRef<FileId> Causes, llvm::StringRef Header);

} // namespace wavelift

#endif
