// The parts of the rule `dialect` that have files of their own.

#ifndef WAVELIFT_LIB_RULES_DIALECT_DIALECT_H
#define WAVELIFT_LIB_RULES_DIALECT_DIALECT_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Declares the macros that the fixes insert.
inline constexpr llvm::StringLiteral DialectHeader = "wavelift/dialect.h";

void addImplicitHeaders(RuleContext &Context);
void unifyQualifiers(RuleContext &Context);
void skipSharedConstructors(RuleContext &Context);
void preferUsersOperators(RuleContext &Context);
void signCharMembers(RuleContext &Context);
void mendLists(RuleContext &Context);
void reportAlignments(RuleContext &Context);
void mendSpellings(RuleContext &Context);
void mendConversions(RuleContext &Context);
void mendCodePages(RuleContext &Context);

/// "float4" and kin, less any that the project defines for itself.
std::set<std::string> builtinVectors(const Program &Code);

} // namespace wavelift

#endif
