// Reading, hashing and writing single files.

#ifndef WAVELIFT_SYSTEM_FILES_H
#define WAVELIFT_SYSTEM_FILES_H

#include "wavelift/System/Access.h"
#include "llvm/Support/MemoryBuffer.h"

namespace wavelift {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readBytes(const llvm::Twine &Path);
/// Nothing unless it is a regular file that can be read.
std::optional<std::string> readIfPresent(llvm::StringRef Path);
llvm::Expected<std::string> readLink(const std::string &Path);
/// Whether anything has this name, if only a link that leads nowhere.
bool isPresent(const llvm::Twine &Path);
/// A device or a pipe, or the process's own output under another name.
bool isStream(llvm::StringRef Path);
/// The paths of what is directly in a folder; none if it cannot be read.
std::vector<std::string> listFolder(const llvm::Twine &Folder);

/// What hashOnDisk gives for a folder.
inline constexpr llvm::StringLiteral FolderHash = "folder";
std::string hashOf(llvm::StringRef Bytes);
/// What tells a link from a file and from other links.
std::string hashOfLink(llvm::StringRef Target);
bool isHashOfLink(llvm::StringRef Hash);
/// The hash of the file, link or folder at the path; empty for nothing.
llvm::Expected<std::string> hashOnDisk(const std::string &Path);

/// Creates a file that is not there yet. A \p Durable one reaches the disk.
llvm::Error createFile(const std::string &Path, llvm::StringRef Bytes,
                       Access Rights, bool Durable);
/// Makes the folders that a file at the path needs.
llvm::Error makeFoldersFor(llvm::StringRef Path);
/// Writes to a stream, or replaces a file atomically: through a link, with the
/// folders that it needs, and with its own rights as far as \p Limit allows.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes,
                      Access Limit = {});

/// A new folder under $TMPDIR that only its owner can enter.
llvm::Expected<std::string> makeTemporaryFolder(llvm::StringRef Prefix);
/// For temporary files, so it is no error if some stay.
void removeFolder(const llvm::Twine &Path);

} // namespace wavelift

#endif
