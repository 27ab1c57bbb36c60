// Quick fixes, and the refactorings that port a selection, a file or a project.

#ifndef WAVELIFT_LIB_LSP_CODEACTIONS_H
#define WAVELIFT_LIB_LSP_CODEACTIONS_H

#include "WorkspaceEdit.h"

namespace wavelift::lsp {

/// Its argument is the URI of an open document in the project.
inline constexpr llvm::StringLiteral PortProjectCommand =
    "wavelift.portProject";
/// Its arguments are such a URI, and the names of support headers.
inline constexpr llvm::StringLiteral AddSupportCommand = "wavelift.addSupport";

/// \p Kinds are those that the client asks for; empty for all.
llvm::json::Array codeActionsAt(const Workspace &Files, const Document &Open,
                                Range Selection,
                                llvm::ArrayRef<llvm::StringRef> Kinds,
                                ClientAbilities Client);

/// Prepares the missing ones among the named support headers.
llvm::Error addSupport(const Workspace &Files, const Document &Open,
                       llvm::ArrayRef<std::string> Names,
                       ClientAbilities Client);

} // namespace wavelift::lsp

#endif
