// The parts of the rule `dialect` that have files of their own.

#ifndef WAVELIFT_RULES_DIALECT_H
#define WAVELIFT_RULES_DIALECT_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Declares the macros that the fixes insert.
inline constexpr llvm::StringLiteral DialectHeader = "wavelift/dialect.h";

void addImplicitHeaders(RuleContext &Context);
void unifyQualifiers(RuleContext &Context);
void skipSharedConstructors(RuleContext &Context);
void preferUsersOperators(RuleContext &Context);
void signCharMembers(RuleContext &Context);

} // namespace wavelift

#endif
