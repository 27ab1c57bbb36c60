// Watches the preprocessor and the diagnostics while Clang parses.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_OBSERVERS_H
#define WAVELIFT_LIB_FRONTEND_CLANG_OBSERVERS_H

#include "Locations.h"
#include "Run.h"
#include "clang/Lex/Preprocessor.h"

namespace wavelift {

/// What leaves no trace in the AST.
struct Observed {
  /// The places of the errors and of their notes.
  std::vector<clang::SourceLocation> Errors;
  /// Those of them that may be about an expression that is not constant.
  std::vector<clang::SourceLocation> NotConstant;
  std::vector<clang::FixItHint> Hints;
  std::vector<clang::SourceLocation> Undeclared;
  std::vector<clang::SourceLocation> Narrowings;
  /// What follows a `#pragma unroll` and is no loop.
  std::vector<clang::SourceLocation> NoLoops;
  /// The tokens of each explicit instantiation, after its `template`.
  std::vector<std::vector<clang::Token>> Instantiations;
  /// That of the file which the preprocessor is in; null outside the project.
  Reading *Current = nullptr;
};

/// Fills in the unit's Files, Skipped and MissingHeaders, and enforces limits.
std::unique_ptr<clang::PPCallbacks>
observePreprocessor(Locations &Places, ClangResult &Result, Observed &Seen,
                    unsigned MostExpansions);

/// Finds the explicit instantiations, and the hash of each Reading.
void observeTokens(clang::Preprocessor &Source, Observed &Seen);

std::unique_ptr<clang::DiagnosticConsumer>
observeDiagnostics(Locations &Places, ClangResult &Result, Observed &Seen);

} // namespace wavelift

#endif
