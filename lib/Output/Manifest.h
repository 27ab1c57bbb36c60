// The record of what wavelift wrote into an output. docs/stored-state.md has
// the format, which later releases must go on reading.

#ifndef WAVELIFT_LIB_OUTPUT_MANIFEST_H
#define WAVELIFT_LIB_OUTPUT_MANIFEST_H

#include "llvm/Support/Error.h"
#include <map>
#include <optional>

namespace wavelift {

struct FileRecord {
  /// Of the last port, as hashOnDisk would give it.
  std::string Hash;
  /// Upstream's at that time, if it is known.
  std::optional<unsigned> Mode;
  /// Until a conflict with the last port is known to be resolved: the hash of
  /// the port that the hand edits were made on.
  std::string Ancestor;

  bool hasConflict() const { return !Ancestor.empty(); }
  bool operator==(const FileRecord &) const = default;
};

struct Manifest {
  /// By their paths in the output.
  std::map<std::string, FileRecord, std::less<>> Files;
  /// Whether the files may come from more than one root, so that one that is
  /// missing upstream need not have been deleted there.
  bool MayMixRoots = false;

  const FileRecord *find(llvm::StringRef Path) const;
  bool operator==(const Manifest &) const = default;
};

/// Empty if there is no such file.
llvm::Expected<Manifest> readManifest(const std::string &Path);
std::string printManifest(const Manifest &Record);

/// A path as one line of a record, and back.
std::string escapePath(llvm::StringRef Path);
std::string unescapePath(llvm::StringRef Line);
std::string printMode(unsigned Mode);
std::optional<unsigned> parseMode(llvm::StringRef Text);

/// Whether a path from a stored record stays below the folder it belongs to.
bool staysBelow(llvm::StringRef Folder, llvm::StringRef Path);

} // namespace wavelift

#endif
