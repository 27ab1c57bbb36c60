// Small operations on paths.

#ifndef WAVELIFT_LIB_PROJECT_PATHS_H
#define WAVELIFT_LIB_PROJECT_PATHS_H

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

} // namespace wavelift

#endif
