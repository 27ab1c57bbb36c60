// wavelift lsp: the language server, on stdin and stdout.

#include "Support/CommandLine.h"
#include "wavelift/Lsp/Server.h"

using namespace llvm;

namespace wavelift {
namespace {

struct LspLine : CommandLine {
  LspLine()
      : CommandLine("lsp", {"[OPTIONS]",
                            "Serves an editor over the Language Server "
                            "Protocol, beside clangd: diagnostics,\n"
                            "quick fixes, porting refactorings and hover. Each "
                            "file takes its options from\n"
                            "the nearest .wavelift file.",
                            {{"What an editor runs", "wavelift lsp"},
                             {"Replay messages from a file",
                              "wavelift lsp --transcript < messages.txt"}}}) {
    add({"stdio", "", "Use stdin and stdout, as it does anyway"});
  }

  const Flag &Transcript =
      add({"transcript", "", "Read messages between `// -----` lines"});
};

int runLsp(ArrayRef<const char *> Arguments) {
  LspLine Line;
  if (std::optional<int> Done = Line.parse(Arguments))
    return *Done;
  if (!Line.operands().empty())
    return Line.misuse("lsp takes no files");
  // The protocol asks for 1 after an exit with no shutdown.
  return !wavelift::lsp::serve(stdin, outs(),
                               {version().str(), bool(Line.Transcript)});
}

const Command Lsp("lsp", "Run the language server for editors", runLsp,
                  describe<LspLine>);

} // namespace
} // namespace wavelift
