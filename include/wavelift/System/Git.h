// Asks git what it ignores, and for a history. All paths are absolute, with
// links resolved.

#ifndef WAVELIFT_SYSTEM_GIT_H
#define WAVELIFT_SYSTEM_GIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace wavelift {

enum class GitStanding {
  Outside, ///< No repository holds the folder.
  Inside,
  Ignored, ///< One holds it, and ignores it as a whole.
};

/// Fails if there is a repository, and git is missing or cannot read it.
llvm::Expected<GitStanding> gitStandingOf(llvm::StringRef Folder);

/// The files and topmost folders that git ignores in a folder that is Inside a
/// repository, but for those of repositories further down.
llvm::Expected<std::vector<std::string>> listIgnored(llvm::StringRef Folder);

/// Those of the paths below \p Folder that git ignores; they need not exist.
/// Unless the folder is Inside a repository, the answer is what git would
/// ignore if it became one.
llvm::Expected<llvm::StringSet<>>
findIgnored(llvm::StringRef Folder, GitStanding Standing,
            llvm::ArrayRef<std::string> Paths);

/// The commit that the repository at \p Folder has checked out, if there is
/// one.
std::optional<std::string> headOf(llvm::StringRef Folder);

/// Makes a repository in the new folder \p To that reads its history from that
/// of \p From, has no files, and knows no way to write there.
llvm::Error borrowHistory(llvm::StringRef From, llvm::StringRef To);

/// Whether \p Name is in the path or in a folder above it.
bool hasAbove(llvm::StringRef Path, llvm::StringRef Name);

} // namespace wavelift

#endif
