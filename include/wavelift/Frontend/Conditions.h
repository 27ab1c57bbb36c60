// Evaluates #if conditions in which some macros are unknown.

#ifndef WAVELIFT_FRONTEND_CONDITIONS_H
#define WAVELIFT_FRONTEND_CONDITIONS_H

#include "wavelift/Frontend/Tokens.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace wavelift {

struct MacroState {
  std::optional<bool> IsDefined;
  std::optional<int64_t> Value;

  static MacroState undefined() { return {false, 0}; }
  static MacroState definedAs(int64_t Value) { return {true, Value}; }
};

using MacroLookup = llvm::function_ref<MacroState(const Token &Name)>;

/// The value of a constant expression, if it does not depend on unknowns.
std::optional<int64_t> evaluateTokens(llvm::ArrayRef<Token> Expression,
                                      MacroLookup Lookup);

/// Whether a branch is the arm that its conditional selects: its own condition
/// holds, and none before it does. The enclosing branches are not considered.
std::optional<bool> isSelected(const TokenFile &File, uint32_t BranchIndex,
                               MacroLookup Lookup);

} // namespace wavelift

#endif
