// An entry is a file named after its key, holding a checksum and the bytes.

#include "wavelift/Core/Cache.h"
#include "wavelift/Core/Bytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr size_t ChecksumSize = sizeof(uint64_t);

uint64_t checksum(uint64_t Key, StringRef Bytes) {
  return xxh3_64bits(Bytes) ^ Key;
}

/// An entry's file without its checksum.
class Payload : public MemoryBuffer {
public:
  explicit Payload(std::unique_ptr<MemoryBuffer> Entry)
      : Whole(std::move(Entry)) {
    init(Whole->getBufferStart() + ChecksumSize, Whole->getBufferEnd(),
         /*RequiresNullTerminator=*/false);
  }
  BufferKind getBufferKind() const override { return Whole->getBufferKind(); }

private:
  std::unique_ptr<MemoryBuffer> Whole;
};

} // namespace

uint64_t toolIdentity() {
  sys::fs::file_status Self;
  std::ignore = sys::fs::status("/proc/self/exe", Self);
  return ByteWriter()
      .text(LLVM_VERSION_STRING)
      .number(Self.getSize())
      .number(Self.getLastModificationTime().time_since_epoch().count())
      .hash();
}

std::string toolPrefix() {
  std::string Self = sys::fs::getMainExecutable(
      "wavelift", reinterpret_cast<void *>(&toolPrefix));
  return sys::path::parent_path(sys::path::parent_path(Self)).str();
}

bool makeCacheFolder(const Twine &Folder) {
  return !sys::fs::create_directories(Folder) &&
         !sys::fs::setPermissions(Folder, sys::fs::owner_all);
}

std::string Cache::pathOf(uint64_t Key) const {
  // pruneCache removes only files with this prefix.
  return Folder + "/llvmcache-" + utohexstr(Key, /*LowerCase=*/true, 16);
}

std::unique_ptr<MemoryBuffer> Cache::load(uint64_t Key) const {
  if (Folder.empty())
    return nullptr;
  auto File = MemoryBuffer::getFile(pathOf(Key), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File || (*File)->getBufferSize() < ChecksumSize)
    return nullptr;
  uint64_t Stored = support::endian::read64le((*File)->getBufferStart());
  auto Entry = std::make_unique<Payload>(std::move(*File));
  if (Stored != checksum(Key, Entry->getBuffer()))
    return nullptr;
  return Entry;
}

void Cache::store(uint64_t Key, StringRef Bytes) const {
  if (Folder.empty() || !makeCacheFolder(Folder))
    return;
  int Descriptor = -1;
  SmallString<128> Temporary;
  if (sys::fs::createUniqueFile(pathOf(Key) + ".%%%%%%%%", Descriptor,
                                Temporary, sys::fs::OF_None, 0600))
    return;
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  support::endian::write(OS, checksum(Key, Bytes), endianness::little);
  OS << Bytes;
  OS.close();
  if (OS.has_error() || sys::fs::rename(Temporary, pathOf(Key)))
    std::ignore = sys::fs::remove(Temporary);
  OS.clear_error();
}

void Cache::prune() const {
  if (Folder.empty())
    return;
  CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = uint64_t(1) << 30;
  pruneCache(Folder, Policy);
}

} // namespace wavelift
