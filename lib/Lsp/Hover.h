// What a CUDA name or header becomes under HIP.

#ifndef WAVELIFT_LIB_LSP_HOVER_H
#define WAVELIFT_LIB_LSP_HOVER_H

#include "Workspace.h"
#include "llvm/Support/JSON.h"

namespace wavelift::lsp {

/// Null where there is nothing to say, which leaves the hover to clangd.
llvm::json::Value hoverAt(const Document &Open, uint32_t Offset);

} // namespace wavelift::lsp

#endif
