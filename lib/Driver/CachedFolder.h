// Folders that stand in for an installation. They are kept in the cache, named
// after their contents.

#ifndef WAVELIFT_LIB_DRIVER_CACHEDFOLDER_H
#define WAVELIFT_LIB_DRIVER_CACHEDFOLDER_H

#include "llvm/Support/Error.h"
#include <map>

namespace wavelift {

using FileMap = std::map<std::string, std::string>;

struct FolderContents {
  /// Texts by their paths. A script can be run.
  FileMap Files;
  /// Targets by their paths. A file of the same path comes first.
  FileMap Links;

  /// Links each entry of \p From, under its name in \p Into.
  void linkEntries(llvm::StringRef From, llvm::StringRef Into);
};

/// Returns the folder's path, which is below \p Kind.
llvm::Expected<std::string> cachedFolder(llvm::StringRef Kind,
                                         const FolderContents &Wanted);

} // namespace wavelift

#endif
