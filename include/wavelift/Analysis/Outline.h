// The functions and classes that a file's tokens declare. It needs no parse, so
// it covers inactive branches too; what macros declare is not seen.

#ifndef WAVELIFT_ANALYSIS_OUTLINE_H
#define WAVELIFT_ANALYSIS_OUTLINE_H

#include "wavelift/Analysis/Program.h"
#include "llvm/ADT/StringSet.h"

namespace wavelift {

struct FunctionHead {
  /// The first specifier, after any `template <...>`.
  TokenIndex First = 0;
  /// Its last identifier, or the keyword `operator`.
  TokenIndex Name = 0;
  CallTokens Parameters;
  /// The opening brace, or NoIndex for a declaration.
  TokenIndex Body = NoIndex;
  /// With its namespaces and classes, and without template arguments.
  std::string QualifiedName;
  /// Inside its own `template <...>`.
  std::optional<TokenSpan> TemplateParameters;
  bool IsInClass = false;
};

struct ClassHead {
  TokenIndex Name = 0;
  TokenIndex Body = 0;
};

struct Outline {
  /// Both in the order of the text.
  std::vector<FunctionHead> Functions;
  std::vector<ClassHead> Classes;
};

Outline outlineOf(const TokenFile &File);

/// One for each file. For Program::facts.
std::vector<Outline> findOutlines(const Program &Code);

/// The function whose body holds the token, if any.
const FunctionHead *functionAround(const Program &Code, TokenRef At);

/// Adds to \p Types each typedef and `using` name that stands for one of them.
void addTypeAliases(const Program &Code, llvm::StringSet<> &Types);

/// Whether the token is in a function that only the device runs.
bool isInDeviceFunction(const Program &Code, TokenRef At);

/// The tokens' texts with nothing between them.
std::string joinTokens(llvm::ArrayRef<Token> Tokens);

} // namespace wavelift

#endif
