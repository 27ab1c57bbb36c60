// The folder that keeps results and precompiled headers between runs.

#ifndef WAVELIFT_CORE_CACHE_H
#define WAVELIFT_CORE_CACHE_H

#include "llvm/Support/MemoryBuffer.h"
#include <string>

namespace wavelift {

/// Entries are replaced atomically and carry a checksum, so concurrent runs may
/// share a folder. Whatever goes wrong is only a miss.
class Cache {
public:
  /// With an empty folder name it keeps nothing.
  explicit Cache(std::string Folder) : Folder(std::move(Folder)) {}

  /// Null on a miss. The bytes are aligned to 8.
  std::unique_ptr<llvm::MemoryBuffer> load(uint64_t Key) const;
  void store(uint64_t Key, llvm::StringRef Bytes) const;
  /// Now and then, removes the entries that were used longest ago.
  void prune() const;

private:
  std::string pathOf(uint64_t Key) const;

  std::string Folder;
};

/// Entries quote sources, so only its owner may enter the folder.
bool makeCacheFolder(const llvm::Twine &Folder);

/// Differs between builds of the tool, and so stands for all its code and
/// tables.
uint64_t toolIdentity();

/// The folder above the one that holds the tool: the build tree or the prefix.
std::string toolPrefix();

} // namespace wavelift

#endif
