// A document's findings as diagnostics.

#ifndef WAVELIFT_LIB_LSP_DIAGNOSTICS_H
#define WAVELIFT_LIB_LSP_DIAGNOSTICS_H

#include "Workspace.h"
#include "llvm/Support/JSON.h"

namespace wavelift::lsp {

/// Where the document shows a finding: at its place, or for a hazard in a
/// header at the include that leads there. Nowhere for the rest of other files'
/// findings.
Range shownAt(const Document &Open, const Finding &Each);

llvm::json::Value diagnosticOf(const Workspace &Files, const Document &Open,
                               const Finding &Each);
llvm::json::Array diagnosticsOf(const Workspace &Files, const Document &Open);

} // namespace wavelift::lsp

#endif
