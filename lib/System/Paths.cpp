#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

std::string absolutePath(const Twine &Path) {
  SmallString<256> Result;
  Path.toVector(Result);
  // This fails only without a working directory, and then so will any access.
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::string realPath(const Twine &Path) {
  if (SmallString<256> Real; !sys::fs::real_path(Path, Real))
    return Real.str().str();
  std::string Absolute = absolutePath(Path);
  if (!sys::path::has_parent_path(Absolute))
    return Absolute;
  return joinPath(realPath(sys::path::parent_path(Absolute)),
                  sys::path::filename(Absolute));
}

std::string joinPath(StringRef Folder, StringRef Relative) {
  SmallString<256> Result(Relative.starts_with("/") ? "" : Folder);
  sys::path::append(Result, Relative);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

bool isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

StringRef relativeTo(StringRef Path, StringRef Folder) {
  return Path.drop_front(Folder.rtrim('/').size()).ltrim('/');
}

StringRef commonFolder(StringRef Folder, StringRef Path) {
  while (!isUnder(Path, Folder))
    Folder = sys::path::parent_path(Folder);
  return Folder;
}

std::string commonParent(ArrayRef<std::string> Paths) {
  std::string Common;
  for (const std::string &Each : Paths) {
    std::string Folder = realPath(Each);
    if (!sys::fs::is_directory(Folder) && sys::path::has_parent_path(Folder))
      Folder = sys::path::parent_path(Folder).str();
    Common = Common.empty() ? Folder : commonFolder(Common, Folder).str();
  }
  return Common;
}

} // namespace wavelift
