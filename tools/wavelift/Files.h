// The single files that commands read and write beside a port.

#ifndef WAVELIFT_TOOLS_FILES_H
#define WAVELIFT_TOOLS_FILES_H

#include "wavelift/Core/Port.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace wavelift {

/// With the links resolved, as the paths of sources are.
std::string currentFolder();
std::optional<std::string> readIfPresent(llvm::StringRef Path);
/// Writes atomically, and makes the folders that are missing.
llvm::Error writeWithFolders(llvm::StringRef Path, llvm::StringRef Bytes);

/// Writes the files that are missing. Fails, before it writes any, if another
/// text is in the place of one.
llvm::Error addFiles(llvm::ArrayRef<GeneratedFile> Files);

bool hasSourceSuffix(llvm::StringRef Path);

/// The files with their paths counted from the folder of \p Neighbour.
std::vector<GeneratedFile> placeBeside(llvm::StringRef Neighbour,
                                       llvm::ArrayRef<GeneratedFile> Files);
/// The bytes of the file after the port; as they are, if it was not ported.
llvm::Expected<std::string> portedSource(const Port &Result,
                                         llvm::StringRef Path);

} // namespace wavelift

#endif
