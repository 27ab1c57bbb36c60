// Files that are written one by one, and not as part of an output folder.

#ifndef WAVELIFT_PROJECT_SINGLEOUTPUT_H
#define WAVELIFT_PROJECT_SINGLEOUTPUT_H

#include "llvm/Support/Error.h"
#include <optional>

namespace wavelift {

/// The port of one source, to be written without losing what is in its place.
class SingleOutput {
public:
  static llvm::Expected<SingleOutput> plan(llvm::StringRef Path,
                                           std::string Ported);
  bool changesFile() const { return Is != Conflict && Old != Content; }
  /// The file is written even if it does not change, as Make expects of a rule.
  llvm::Error write() const;

  enum Kind {
    Plain,
    Merged,   ///< The hand edits since the last port are kept.
    Conflict, ///< The file stays, and the merge goes to FILE.wavelift-conflict.
  } Is = Plain;
  std::string Path;
  /// Where a file that wavelift did not write is kept; empty if there is none.
  std::string Backup;

private:
  std::optional<std::string> Old;
  std::string Ported;
  std::string Content;
  bool IsOpenConflict = false;
};

/// Nothing unless it is a regular file that can be read.
std::optional<std::string> readIfPresent(llvm::StringRef Path);
/// Makes the folders that a file at the path needs.
llvm::Error makeFoldersFor(llvm::StringRef Path);
/// Writes atomically, and makes the folders that are missing.
llvm::Error writeWithFolders(llvm::StringRef Path, llvm::StringRef Bytes);
/// The first of NAME, NAME.1, NAME.2 and so on that is free or holds the bytes.
std::string freeBackupName(llvm::StringRef First, llvm::StringRef Bytes);

} // namespace wavelift

#endif
