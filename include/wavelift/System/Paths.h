// Small operations on paths.

#ifndef WAVELIFT_SYSTEM_PATHS_H
#define WAVELIFT_SYSTEM_PATHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <string>

namespace wavelift {

/// Absolute, without dots and without a final slash. Links stay.
std::string absolutePath(const llvm::Twine &Path);
/// The same with the links resolved, as far as the path exists.
std::string realPath(const llvm::Twine &Path);
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Relative);

/// Whether the path is the folder or lies below it.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);
/// The path must be under the folder.
llvm::StringRef relativeTo(llvm::StringRef Path, llvm::StringRef Folder);
/// The deepest folder that holds both \p Folder and \p Path.
llvm::StringRef commonFolder(llvm::StringRef Folder, llvm::StringRef Path);
/// The deepest folder that holds all of the files and folders, as a real path.
std::string commonParent(llvm::ArrayRef<std::string> Paths);

} // namespace wavelift

#endif
