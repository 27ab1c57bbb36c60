// Corrects the rules for make that Clang has written.

#ifndef WAVELIFT_LIB_DRIVER_DEPENDENCIES_H
#define WAVELIFT_LIB_DRIVER_DEPENDENCIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace wavelift {

/// The rules without the files below \p Folder.
std::string withoutDependenciesIn(llvm::StringRef Rules,
                                  llvm::StringRef Folder);

/// The rules with those of the real \p Paths that the first one lacks. If
/// \p ArePhony, each also gets an empty rule, as with -MP.
std::string withDependencies(llvm::StringRef Rules,
                             llvm::ArrayRef<std::string> Paths, bool ArePhony);

} // namespace wavelift

#endif
