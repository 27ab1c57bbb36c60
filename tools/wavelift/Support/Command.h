// Subcommands. Each one's file defines a Command, which registers itself.

#ifndef WAVELIFT_TOOLS_SUPPORT_COMMAND_H
#define WAVELIFT_TOOLS_SUPPORT_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace wavelift {

enum ExitCode { ExitSuccess = 0, ExitFindings = 1, ExitTrouble = 2 };

class CommandLine;

struct Command {
  /// Gets the whole command line: the program, the subcommand, its arguments.
  using Entry = int (*)(llvm::ArrayRef<const char *> Line);

  /// Makes its options, for the shell completions and the manual page.
  using Describer = std::unique_ptr<CommandLine> (*)();

  Command(llvm::StringRef Name, llvm::StringRef Summary, Entry Run,
          Describer Describe = nullptr);

  llvm::StringRef Name;
  llvm::StringRef Summary;
  Entry Run;
  Describer Describe;
};

/// Sorted by name.
llvm::ArrayRef<const Command *> allCommands();

llvm::StringRef version();
/// With the releases of CUDA and ROCm that the tables were derived from.
void printVersion();

/// Whether the stream is a terminal with colours, and NO_COLOR is not set.
bool wantsColour(const llvm::raw_ostream &OS);

/// Prints a usage or I/O error, and returns ExitTrouble.
int fail(const llvm::Twine &Message);
int fail(llvm::Error Problem);

} // namespace wavelift

#endif
