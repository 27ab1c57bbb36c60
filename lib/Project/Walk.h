// Finds what is under the paths that the user gave.

#ifndef WAVELIFT_LIB_PROJECT_WALK_H
#define WAVELIFT_LIB_PROJECT_WALK_H

#include "wavelift/Project/Project.h"
#include "llvm/Support/GlobPattern.h"

namespace wavelift {

/// The folder, at an output's root, of what wavelift remembers about it.
inline constexpr llvm::StringLiteral StateFolder = ".wavelift-state";

struct FoundEntry {
  TreeEntry::Kind Is = TreeEntry::File;
  std::string Path; ///< Absolute.
  /// It is mirrored, but not ported.
  bool IsExcluded = false;
  /// It is one of the paths itself.
  bool IsNamed = false;
};

struct FoundTree {
  std::string Root;
  /// Sorted by path. Links are listed, and not followed.
  std::vector<FoundEntry> Entries;
  /// The files and folders that were passed over because git ignores them.
  std::vector<std::string> Ignored;

  /// Each glob, and whether it is for whole paths and not for names.
  std::vector<std::pair<llvm::GlobPattern, bool>> Excludes;

  bool isIgnored(llvm::StringRef Path) const;
  /// Whether a glob matches the path itself.
  bool matchesExclude(llvm::StringRef Path) const;
  /// Whether one matches it or a folder above it, other than the root's own.
  bool isExcluded(llvm::StringRef Path) const;
};

llvm::Expected<FoundTree> walkPaths(const ProjectOptions &Options);

} // namespace wavelift

#endif
