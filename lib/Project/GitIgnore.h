// What git ignores: the patterns of gitignore(5), less the tracked files.

#ifndef WAVELIFT_LIB_PROJECT_GITIGNORE_H
#define WAVELIFT_LIB_PROJECT_GITIGNORE_H

#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>
#include <vector>

namespace wavelift {

/// The rules in force in one folder. Only `.gitignore` files count, and not
/// those of the user or of one clone, so that every checkout ports alike.
class GitIgnore {
public:
  /// For a folder that the user named, which is walked even if it is ignored.
  /// Outside a repository, the files from \p Root down count.
  static GitIgnore at(llvm::StringRef Folder, llvm::StringRef Root);
  /// For a folder directly in this one.
  GitIgnore enter(llvm::StringRef Folder) const;
  /// For something directly in this folder.
  bool ignores(llvm::StringRef Path, bool IsFolder) const;

private:
  struct Pattern {
    /// The folder of its file.
    std::string Base;
    /// Each matches one name, or any number if it is "**".
    std::vector<std::string> Parts;
    bool IsNegated = false;
    bool NeedsFolder = false;
  };

  void addPatterns(llvm::StringRef Text, llvm::StringRef Base);
  bool matches(llvm::StringRef Path, bool IsFolder) const;
  bool isTracked(llvm::StringRef Path, bool IsFolder) const;

  std::vector<std::shared_ptr<const Pattern>> Patterns;
  /// Whether this folder is itself ignored, and walked for its tracked files.
  bool IsIgnored = false;
  std::string Top;
  std::shared_ptr<const std::vector<std::string>> Tracked;
};

} // namespace wavelift

#endif
