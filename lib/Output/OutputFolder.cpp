#include "wavelift/Output/OutputFolder.h"
#include "Transaction.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {

OutputFolder::OutputFolder(StringRef Path, bool IsWritable)
    : Path(realPath(Path)), IsWritable(IsWritable) {}

OutputFolder::OutputFolder(OutputFolder &&Other) noexcept
    : Path(std::move(Other.Path)), IsWritable(Other.IsWritable),
      Handle(std::exchange(Other.Handle, -1)),
      Made(std::exchange(Other.Made, "")) {}

OutputFolder::~OutputFolder() {
  for (StringRef Folder = Path; !Made.empty() && isUnder(Folder, Made);
       Folder = sys::path::parent_path(Folder))
    ::rmdir(Folder.str().c_str());
  if (Handle >= 0)
    ::close(Handle);
}

/// Leaves no handle if there is no folder, as when the run before removed it.
Error OutputFolder::lock() {
  Handle = ::open(Path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (Handle < 0 && errno == ENOENT)
    return Error::success();
  if (Handle < 0 && errno == ENOTDIR)
    return createFileError(Path,
                           createStringError("the output must be a folder"));
  if (Handle < 0 || sys::RetryAfterSignal(-1, ::flock, Handle,
                                          IsWritable ? LOCK_EX : LOCK_SH) != 0)
    return createStringError("cannot lock '" + Path + "': " + sys::StrError());
  if (!sys::fs::equivalent(Path, "/proc/self/fd/" + Twine(Handle)))
    ::close(std::exchange(Handle, -1));
  return Error::success();
}

Expected<OutputFolder> OutputFolder::openToWrite(StringRef Path, Access Limit) {
  OutputFolder Folder(Path, /*IsWritable=*/true);
  while (Folder.Handle < 0) {
    if (!isPresent(Folder.Path)) {
      for (StringRef Each = Folder.Path; !isPresent(Each);
           Each = sys::path::parent_path(Each))
        Folder.Made = Each;
      if (Error Failure = makeFoldersFor(Folder.Path + "/file"))
        return Failure;
      if (std::optional Own = expectedToOptional(accessOf(Folder.Path)))
        if (Error Failure = setAccess(Folder.Path, *Own & Limit))
          return createFileError(Folder.Path, std::move(Failure));
    } else if (sys::fs::is_symlink_file(Folder.Path)) {
      return createFileError(Path,
                             createStringError("this link leads nowhere"));
    }
    if (Error Failure = Folder.lock())
      return Failure;
  }
  if (Error Failure = recoverTransaction(Folder.Path))
    return Failure;
  return Folder;
}

Expected<OutputFolder> OutputFolder::openToRead(StringRef Path) {
  OutputFolder Folder(Path, /*IsWritable=*/false);
  if (Error Failure = Folder.lock())
    return Failure;
  return Folder;
}

bool OutputFolder::isHalfWritten() const { return hasOpenTransaction(Path); }

Error OutputFolder::write(const OutputPlan &Plan) {
  if (Error Failure = runTransaction(Path, Plan.Writes))
    return Failure;
  Made.clear();
  return Error::success();
}

} // namespace wavelift
