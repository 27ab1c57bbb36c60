// Finds what is under the paths that the user gave.

#ifndef WAVELIFT_LIB_PROJECT_WALK_H
#define WAVELIFT_LIB_PROJECT_WALK_H

#include "wavelift/Project/Project.h"
#include "llvm/Support/GlobPattern.h"

namespace wavelift {

struct FoundEntry {
  TreeEntry::Kind Is = TreeEntry::File;
  std::string Path; ///< Absolute.
  /// It is mirrored, but not ported.
  bool IsExcluded = false;
  /// It is one of the paths itself.
  bool IsNamed = false;
};

/// Something that is not ported, and that the user might expect to be.
struct Omission {
  std::string Path;
  Level Severity = Level::Remark;
  std::string Message;
};

struct FoundTree {
  std::string Root;
  /// Sorted by path. Links are listed, and not followed.
  std::vector<FoundEntry> Entries;
  /// The files and folders that were passed over because git ignores them.
  std::vector<std::string> Ignored;
  /// Those that are excluded, and cannot be read.
  std::vector<std::string> Unreadable;
  std::vector<Omission> Omissions;

  /// Each glob, and whether it is for whole paths and not for names.
  std::vector<std::pair<llvm::GlobPattern, bool>> Excludes;

  /// Adds the folders between the root and each entry, whose modes must reach
  /// the output too. Then sorts the entries, and keeps the first of each path.
  void completeEntries();
  const FoundEntry *find(llvm::StringRef Path) const;
  bool isIgnored(llvm::StringRef Path) const;
  /// Whether a glob matches the path itself.
  bool matchesExclude(llvm::StringRef Path) const;
  /// Whether one matches it or a folder above it, other than the root's own.
  bool isExcluded(llvm::StringRef Path) const;
};

llvm::Expected<FoundTree> walkPaths(const ProjectOptions &Options);

} // namespace wavelift

#endif
