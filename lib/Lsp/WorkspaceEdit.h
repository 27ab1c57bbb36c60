// A port's changes as an edit that the editor makes, and so can undo.

#ifndef WAVELIFT_LIB_LSP_WORKSPACEEDIT_H
#define WAVELIFT_LIB_LSP_WORKSPACEEDIT_H

#include "Workspace.h"
#include "llvm/Support/JSON.h"

namespace wavelift::lsp {

struct ClientAbilities {
  /// Whether an edit may name the version of the text that it is for.
  bool ChecksVersions = false;
  /// Without this, the server writes new files itself.
  bool CreatesFiles = false;
};

/// The files with absolute paths, less those that are already there. With
/// \p Replaces, one that is there with another text stays in the list.
std::vector<GeneratedFile> filesToWrite(const Workspace &Files,
                                        const Port &Result,
                                        llvm::ArrayRef<GeneratedFile> Wanted,
                                        bool Replaces);

/// \p NewFiles are left out if the client cannot create them.
llvm::json::Value workspaceEditOf(const Workspace &Files, const Port &Result,
                                  llvm::ArrayRef<Edit> Edits,
                                  llvm::ArrayRef<GeneratedFile> NewFiles,
                                  ClientAbilities Client);

/// Does the part of adding the files that the client does not. That is at least
/// making their folders, since some editors cannot save into a new one.
llvm::Error prepareFiles(llvm::ArrayRef<GeneratedFile> NewFiles,
                         ClientAbilities Client);

} // namespace wavelift::lsp

#endif
