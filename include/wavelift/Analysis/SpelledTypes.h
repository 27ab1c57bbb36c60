// The types of simple expressions, as far as declarations spell them. It needs
// no parse, so it covers inactive branches and units that are not parsed.
//
// A type is the last word of its specifiers, such as "half2" or "optional".
// Pointers and arrays count as their elements. Empty means unknown.

#ifndef WAVELIFT_ANALYSIS_SPELLEDTYPES_H
#define WAVELIFT_ANALYSIS_SPELLEDTYPES_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// The operand that starts at \p First, and the one that ends before \p End: a
/// name or a bracket with its calls, subscripts and members.
TokenSpan operandFrom(const TokenFile &File, TokenIndex First);
TokenSpan operandUpTo(const TokenFile &File, TokenIndex End);

/// The elements of the braced list that opens at the token.
llvm::SmallVector<TokenSpan> elementsAt(const TokenFile &File, TokenIndex Open);

/// The type that the token is declared with, if this is its declaration.
llvm::StringRef declaredType(const TokenFile &File, TokenIndex Name);

/// The declaration that a name most likely refers to.
std::optional<TokenRef> findDeclaration(const Program &Code, TokenRef Name);

/// Unknown unless the span is one operand.
llvm::StringRef typeOfOperand(const Program &Code, FileId Id, TokenSpan Span);

/// The type that a whole initialiser, argument or result is converted to.
/// Unknown for a pointer or an array, and where overloads disagree.
llvm::StringRef expectedType(const Program &Code, FileId Id, TokenSpan Span);

/// The names of the data members that are declared in the braces at \p Body.
llvm::SmallVector<TokenIndex> fieldsAt(const TokenFile &File, TokenIndex Body);

/// The files that share a unit with CUDA code that has one of the \p Names.
std::set<FileId> filesSeeing(const Program &Code,
                             llvm::ArrayRef<llvm::StringRef> Names);

} // namespace wavelift

#endif
