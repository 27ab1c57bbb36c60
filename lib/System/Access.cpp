#include "wavelift/System/Access.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {

Access Access::operator&(const Access &Limit) const {
  Access Both{Mode & (Limit.Mode | ~unsigned(S_IRWXG | S_IRWXO)),
              Group ? Group : Limit.Group};
  if (Group && Limit.Group && Group != Limit.Group)
    Both.Mode &= ~S_IRWXG;
  return Both;
}

Access defaultAccess() { return {0666 & ~sys::fs::getUmask()}; }

Expected<Access> accessOf(const Twine &Path) {
  sys::fs::file_status Status;
  if (std::error_code Problem = sys::fs::status(Path, Status))
    return createFileError(Path, Problem);
  Access Found{Status.permissions() & (is_directory(Status) ? 03777U : 0777U)};
  if ((Found.Mode & (S_IRGRP | S_IROTH)) == S_IRGRP)
    Found.Group = Status.getGroup();
  return Found;
}

Access entryLimit(StringRef Folder, StringRef Elsewhere) {
  Access Limit;
  for (; !Folder.empty() && !isUnder(Elsewhere, Folder);
       Folder = sys::path::parent_path(Folder)) {
    sys::fs::file_status Status;
    if (sys::fs::status(Folder, Status) || (Status.permissions() & S_IXOTH))
      continue;
    Limit = Limit &
            (Status.permissions() & S_IXGRP ? Access{0770, Status.getGroup()}
                                            : Access{0700});
  }
  return Limit;
}

Access limitForCopy(StringRef Source, StringRef Folder) {
  std::string Real = realPath(Source), Place = realPath(Folder);
  return expectedToOptional(accessOf(Real)).value_or(Access{0600}) &
         entryLimit(sys::path::parent_path(Real), Place);
}

Error setAccess(const std::string &Path, Access Wanted) {
  if (Wanted.Group && ::chown(Path.c_str(), -1, *Wanted.Group) != 0)
    Wanted.Mode &= ~S_IRWXG;
  return ::chmod(Path.c_str(), Wanted.Mode) == 0
             ? Error::success()
             : errorCodeToError(errnoAsErrorCode());
}

} // namespace wavelift
