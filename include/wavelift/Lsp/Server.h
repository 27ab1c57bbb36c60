// The language server. docs/editor.md describes what it offers.

#ifndef WAVELIFT_LSP_SERVER_H
#define WAVELIFT_LSP_SERVER_H

#include "llvm/Support/raw_ostream.h"
#include <cstdio>

namespace wavelift::lsp {

struct ServerOptions {
  std::string Version;
  /// For transcripts: messages come between `// -----` lines, and go out
  /// indented.
  bool IsTranscript = false;
};

/// Runs until the client says `exit` or closes the input. Returns whether it
/// had asked for a shutdown first.
bool serve(std::FILE *In, llvm::raw_ostream &Out, const ServerOptions &Options);

} // namespace wavelift::lsp

#endif
