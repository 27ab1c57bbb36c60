#include "Unbuilt.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavelift {

/// The sources that name a file: in an #include, or to load it as they run.
static std::vector<FileId> usersOf(const Port &Result, StringRef Path) {
  std::string Name = sys::path::filename(Path).str();
  std::vector<FileId> Users;
  for (const TreeEntry &Each : Result.Tree) {
    StringRef Text =
        Each.Source == NoFile ? "" : (*Result.Sources)[Each.Source].text();
    if (Text.contains("#include") &&
        (Text.contains(Name + '"') || Text.contains(Name + '>')))
      Users.push_back(Each.Source);
  }
  return Users;
}

std::set<FileId> findUnbuilt(const Port &Result, StringRef Folder,
                             const std::set<std::string> &Compiled) {
  std::set<std::string> Real;
  for (const std::string &Each : Compiled)
    Real.insert(realPath(Each));
  auto MayBeRead = [&](FileId File) {
    SmallSetVector<FileId, 8> Reached;
    Reached.insert(File);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      StringRef Path = (*Result.Sources)[Reached[Next]].path();
      std::vector<FileId> Users = usersOf(Result, Path);
      // A header that nothing names may be reached through a macro or a flag.
      bool IsSource = is_contained({".cu", ".c", ".cc", ".cpp", ".cxx"},
                                   sys::path::extension(Path));
      if (Real.contains(joinPath(Folder, relativeTo(Path, Result.Root))) ||
          (!IsSource && Users.empty()))
        return true;
      Reached.insert_range(Users);
    }
    return false;
  };
  std::set<FileId> Unbuilt;
  for (const Finding &Each : Result.Findings)
    if (Each.Severity == Level::Error && Each.Where)
      Unbuilt.insert(Each.Where.File);
  std::erase_if(Unbuilt, MayBeRead);
  return Unbuilt;
}

} // namespace wavelift
