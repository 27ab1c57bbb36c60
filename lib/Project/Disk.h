// Reading, hashing and creating single files.

#ifndef WAVELIFT_LIB_PROJECT_DISK_H
#define WAVELIFT_LIB_PROJECT_DISK_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace wavelift {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readBytes(const llvm::Twine &Path);
llvm::Expected<std::string> readLink(const std::string &Path);

std::string hashOf(llvm::StringRef Bytes);
/// What tells a link from a file and from other links.
std::string hashOfLink(llvm::StringRef Target);
/// The hash of the file or link at the path, "folder", or empty for nothing.
llvm::Expected<std::string> hashOnDisk(const std::string &Path);

/// Creates a file that is not there yet. A \p Durable one reaches the disk.
llvm::Error createFile(const std::string &Path, llvm::StringRef Bytes,
                       unsigned Permissions, bool Durable);

/// Whether a path from a stored record stays below the folder it belongs to.
bool staysBelow(llvm::StringRef Folder, llvm::StringRef Relative);

} // namespace wavelift

#endif
