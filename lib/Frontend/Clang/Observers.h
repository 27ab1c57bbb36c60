// Records what Clang's preprocessor and diagnostics say about a unit.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_OBSERVERS_H
#define WAVELIFT_LIB_FRONTEND_CLANG_OBSERVERS_H

#include "Locations.h"
#include "Run.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/PPCallbacks.h"

namespace wavelift {

/// Fills Files, Skipped and MissingHeaders, and limits macro expansion.
std::unique_ptr<clang::PPCallbacks>
observePreprocessor(Locations &Places, UnitSyntax &Unit,
                    unsigned MostExpansions);

/// Fills Errors, Undeclared and Clashes.
std::unique_ptr<clang::DiagnosticConsumer>
observeDiagnostics(Locations &Places, ClangResult &Result);

} // namespace wavelift

#endif
