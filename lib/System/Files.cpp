#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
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

std::optional<std::string> readIfPresent(StringRef Path) {
  if (sys::fs::is_regular_file(Path))
    if (auto File = expectedToOptional(readBytes(Path)))
      return (*File)->getBuffer().str();
  return std::nullopt;
}

bool isPresent(const Twine &Path) {
  sys::fs::file_status Status;
  return !sys::fs::status(Path, Status, /*follow=*/false);
}

bool isStream(StringRef Path) {
  bool IsOther = false;
  return Path.starts_with("/dev/std") || Path.starts_with("/dev/fd/") ||
         (!sys::fs::is_other(Path, IsOther) && IsOther);
}

std::vector<std::string> listFolder(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Problem;
  for (sys::fs::directory_iterator It(Folder, Problem, false), End;
       !Problem && It != End; It.increment(Problem))
    Paths.push_back(It->path());
  sort(Paths);
  return Paths;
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

bool isHashOfLink(StringRef Hash) { return Hash.starts_with("link-"); }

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
    return is_directory(Status) ? FolderHash.str() : "special";
  // Data files can be far larger than memory, so those are mapped.
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  return hashOf((*Bytes)->getBuffer());
}

Error createFile(const std::string &Path, StringRef Bytes, Access Rights,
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
  if (Durable && ::fsync(File) != 0)
    return errorCodeToError(errnoAsErrorCode());
  return setAccess(Path, Rights);
}

Error makeFoldersFor(StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  // LLVM's default would shut other users out, whatever the umask says.
  if (!Folder.empty())
    if (std::error_code Problem = sys::fs::create_directories(
            Folder, /*IgnoreExisting=*/true, sys::fs::all_all))
      return createFileError(Folder, Problem);
  return Error::success();
}

static Error writeStream(StringRef Path, StringRef Bytes) {
  std::error_code Problem;
  raw_fd_ostream OS(Path, Problem, sys::fs::OF_Append);
  if (!Problem) {
    OS << Bytes;
    OS.close();
    Problem = OS.error();
    OS.clear_error();
  }
  return Problem ? createFileError(Path, Problem) : Error::success();
}

Error writeFile(StringRef Path, StringRef Bytes, Access Limit) {
  if (isStream(Path))
    return writeStream(Path, Bytes);
  if (Error Failure = makeFoldersFor(Path))
    return Failure;
  std::string Target = realPath(Path);
  std::optional<Access> Old = expectedToOptional(accessOf(Target));
  std::string Staged = Target + ".wavelift-" + utostr(::getpid());
  Error Failure =
      createFile(Staged, Bytes, Old.value_or(defaultAccess()) & Limit,
                 /*Durable=*/Old.has_value());
  if (!Failure)
    Failure = errorCodeToError(sys::fs::rename(Staged, Target));
  if (!Failure)
    return Error::success();
  ::unlink(Staged.c_str());
  return createFileError(Path, std::move(Failure));
}

Expected<std::string> makeTemporaryFolder(StringRef Prefix) {
  SmallString<128> Base;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Base);
  std::string Path = absolutePath(Base + "/" + Prefix + "-XXXXXX");
  if (!::mkdtemp(Path.data()))
    return createStringError("cannot make a temporary folder in '" + Base +
                             "': " + errnoAsErrorCode().message());
  return Path;
}

void removeFolder(const Twine &Path) {
  std::ignore = sys::fs::remove_directories(Path);
}

} // namespace wavelift
