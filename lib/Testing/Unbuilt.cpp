#include "Unbuilt.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavelift {

/// Whether the text names the file. An #include must have its folders right
/// too.
static bool mayName(StringRef Text, StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  for (size_t At = 0; (At = Text.find(Name, At)) != StringRef::npos; ++At) {
    const size_t End = At + Name.size();
    if (!is_contained({"\"", ">"}, Text.substr(End, 1)))
      continue;
    StringRef Line =
        Text.slice(Text.take_front(At).rfind('\n') + 1, End).ltrim();
    if (!Line.consume_front("#include"))
      return true;
    Line = Line.ltrim(" \t<\"");
    const size_t Dots = Line.rfind("./");
    Line = Line.substr(Dots == StringRef::npos ? 0 : Dots + 2).ltrim('/');
    if (Path.ends_with(("/" + Line).str()))
      return true;
  }
  return false;
}

/// The sources that name a file: in an #include, or to load it as they run.
static std::vector<FileId> usersOf(const Port &Result, StringRef Path) {
  std::vector<FileId> Users;
  for (const TreeEntry &Each : Result.Tree) {
    StringRef Text =
        Each.Source == NoFile ? "" : (*Result.Sources)[Each.Source].text();
    if (Text.contains("#include") && mayName(Text, Path))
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
