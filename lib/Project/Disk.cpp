#include "Disk.h"
#include "Paths.h"
#include "wavelift/Project/Output.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <climits>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {

Expected<std::unique_ptr<MemoryBuffer>> readBytes(const Twine &Path) {
  // A mapped file could change, or vanish, under the reader.
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/true,
                                     /*IsVolatile=*/true);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  return std::move(*Bytes);
}

Expected<std::string> readLink(const std::string &Path) {
  std::string Target(PATH_MAX, '\0');
  ssize_t Size = ::readlink(Path.c_str(), Target.data(), Target.size());
  if (Size < 0)
    return createFileError(Path, errnoAsErrorCode());
  Target.resize(Size);
  return Target;
}

std::string hashOf(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, /*LowerCase=*/true, /*Width=*/16) +
         utohexstr(Hash.low64, /*LowerCase=*/true, /*Width=*/16);
}

std::string hashOfLink(StringRef Target) { return "link-" + hashOf(Target); }

Expected<std::string> hashOnDisk(const std::string &Path) {
  sys::fs::file_status Status;
  if (std::error_code Problem = sys::fs::status(Path, Status, false)) {
    if (Problem == std::errc::no_such_file_or_directory ||
        Problem == std::errc::not_a_directory)
      return "";
    return createFileError(Path, Problem);
  }
  if (is_symlink_file(Status)) {
    Expected<std::string> Target = readLink(Path);
    return Target ? Expected<std::string>(hashOfLink(*Target))
                  : Target.takeError();
  }
  if (!is_regular_file(Status))
    return is_directory(Status) ? "folder" : "special";
  // Data files can be far larger than memory, so those are mapped.
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  return hashOf((*Bytes)->getBuffer());
}

Error createFile(const std::string &Path, StringRef Bytes, unsigned Permissions,
                 bool Durable) {
  int File =
      ::open(Path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (File < 0)
    return errorCodeToError(errnoAsErrorCode());
  scope_exit Close([&] { ::close(File); });
  while (!Bytes.empty()) {
    ssize_t Written = ::write(File, Bytes.data(), Bytes.size());
    if (Written < 0 && errno != EINTR)
      return errorCodeToError(errnoAsErrorCode());
    Bytes = Bytes.drop_front(std::max<ssize_t>(Written, 0));
  }
  if (::fchmod(File, Permissions) != 0 || (Durable && ::fsync(File) != 0))
    return errorCodeToError(errnoAsErrorCode());
  return Error::success();
}

bool staysBelow(StringRef Folder, StringRef Relative) {
  std::string Path = joinPath(Folder, Relative);
  return !Relative.empty() && Path != Folder &&
         isUnder(realPath(sys::path::parent_path(Path)), Folder);
}

Error writeFile(StringRef Path, StringRef Bytes) {
  std::string Target = realPath(Path);
  sys::fs::file_status Status;
  bool Exists = !sys::fs::status(Target, Status);
  if (Exists && !is_regular_file(Status)) {
    // A pipe or a device cannot be replaced.
    std::error_code Problem;
    raw_fd_ostream Stream(Path, Problem);
    if (!Problem) {
      Stream << Bytes;
      Stream.close();
      Problem = Stream.error();
      Stream.clear_error();
    }
    return Problem ? createFileError(Path, Problem) : Error::success();
  }
  std::string Staged = Target + ".wavelift-" + utostr(::getpid());
  unsigned Permissions =
      Exists ? Status.permissions() : 0666 & ~sys::fs::getUmask();
  Error Failure = createFile(Staged, Bytes, Permissions, /*Durable=*/Exists);
  if (!Failure)
    Failure = errorCodeToError(sys::fs::rename(Staged, Target));
  if (!Failure)
    return Error::success();
  ::unlink(Staged.c_str());
  return createFileError(Path, std::move(Failure));
}

} // namespace wavelift
