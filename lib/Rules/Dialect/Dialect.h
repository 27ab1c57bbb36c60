// The parts of the rule `dialect` that have files of their own.

#ifndef WAVELIFT_LIB_RULES_DIALECT_DIALECT_H
#define WAVELIFT_LIB_RULES_DIALECT_DIALECT_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Declares the macros that the fixes insert.
inline constexpr llvm::StringLiteral DialectHeader = "wavelift/dialect.h";

void addImplicitHeaders(RuleContext &Context);
void mendLeniencies(RuleContext &Context);
void skipSharedConstructors(RuleContext &Context);
void preferUsersOperators(RuleContext &Context);
void mendLists(RuleContext &Context);
void reportAlignments(RuleContext &Context);
void mendSpellings(RuleContext &Context);
void mendConversions(RuleContext &Context);
void mendUndefinedCode(RuleContext &Context);
void mendCodePages(RuleContext &Context);

/// Whether an earlier port has put the text in a call of the macro. In dual
/// style the parser does not see that, since the macro means nothing to CUDA.
bool isWrappedIn(const Program &Code, Range Where, llvm::StringRef Macro);

} // namespace wavelift

#endif
