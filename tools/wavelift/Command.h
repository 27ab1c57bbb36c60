// Subcommands. Each one's file defines a Command, which registers itself.

#ifndef WAVELIFT_TOOLS_COMMAND_H
#define WAVELIFT_TOOLS_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace wavelift {

enum ExitCode { ExitSuccess = 0, ExitFindings = 1, ExitTrouble = 2 };

struct Command {
  /// Gets the whole command line: the program, the subcommand, its arguments.
  using Entry = int (*)(llvm::ArrayRef<const char *> Line);

  Command(llvm::StringRef Name, llvm::StringRef Summary, Entry Run);

  llvm::StringRef Name;
  llvm::StringRef Summary;
  Entry Run;
};

/// Sorted by name.
llvm::ArrayRef<const Command *> allCommands();

/// Prints a usage or I/O error, and returns ExitTrouble.
int fail(const llvm::Twine &Message);
int fail(llvm::Error Problem);

} // namespace wavelift

#endif
