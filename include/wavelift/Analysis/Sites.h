// What the parses found at a place in the text, over all units and instances.
//
// Where no parse reaches, as in a skipped branch, there is nothing.

#ifndef WAVELIFT_ANALYSIS_SITES_H
#define WAVELIFT_ANALYSIS_SITES_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// The distinct facts of a kind about CUDA code, in the order of their places.
/// Plain ones are left out.
llvm::ArrayRef<Fact> factsOf(const Program &Code, FactKind Kind);
/// Whether another unit or instance has another fact of the kind at its place.
bool isDisputed(const Program &Code, const Fact &Known);

/// The calls and member accesses whose name is this token. A template as
/// written has none, and each of its instances has its own.
llvm::ArrayRef<FunctionUse> nodesNamedAt(const Program &Code, TokenRef Name);
/// Calls \p Visit on each node of the functions and initialisers in CUDA code,
/// but for templates as written. The function is null for an initialiser.
void forEachCudaNode(
    const Program &Code,
    llvm::function_ref<void(const Node &, const Function *)> Visit);

/// The innermost function whose body holds the token, if any.
const Function *functionAround(const Program &Code, TokenRef At);
inline bool isDeviceOnly(const Function *F) { return F && !F->IsHost; }
/// Whether the token is in a function that only the device runs.
inline bool isInDeviceFunction(const Program &Code, TokenRef At) {
  return isDeviceOnly(functionAround(Code, At));
}
/// Whether the parser read the token in some unit.
bool isParsed(const Program &Code, TokenRef At);

} // namespace wavelift

#endif
