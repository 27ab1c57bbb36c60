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

/// The files that are not there yet, with absolute paths.
std::vector<GeneratedFile> missingFiles(const Workspace &Files,
                                        const Port &Result,
                                        llvm::ArrayRef<GeneratedFile> Wanted);

/// What a port of the project does to the generated files that are there.
struct GeneratedUpdates {
  /// With absolute paths, and with their hand edits merged in.
  std::vector<GeneratedFile> Changed;
  /// Those that stay as they are, since their hand edits are in the way.
  std::vector<std::string> Kept;
};
GeneratedUpdates updateGeneratedFiles(const Workspace &Files,
                                      const Port &Result);

/// \p NewFiles are left out if the client cannot create them.
llvm::json::Value workspaceEditOf(const Workspace &Files, const Port &Result,
                                  llvm::ArrayRef<Edit> Edits,
                                  llvm::ArrayRef<GeneratedFile> NewFiles,
                                  ClientAbilities Client,
                                  llvm::ArrayRef<GeneratedFile> Changed = {});

/// Does the part of adding the files that the client does not. That is at least
/// making their folders, since some editors cannot save into a new one.
llvm::Error prepareFiles(llvm::ArrayRef<GeneratedFile> NewFiles,
                         ClientAbilities Client);

} // namespace wavelift::lsp

#endif
