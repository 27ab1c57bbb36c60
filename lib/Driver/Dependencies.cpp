#include "Dependencies.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace wavelift {

std::string withoutDependenciesIn(StringRef Rules, StringRef Folder) {
  std::string Escaped = join(split(Folder, ' '), "\\ ");
  std::string Kept;
  for (size_t At;
       !Folder.empty() && (At = Rules.find(Escaped)) != StringRef::npos;) {
    Kept += Rules.take_front(At);
    Rules = Rules.drop_front(At + Escaped.size()).drop_until(isSpace);
  }
  return Kept += Rules;
}

std::string withDependencies(StringRef Rules, ArrayRef<std::string> Paths,
                             bool ArePhony) {
  StringSet<> Listed;
  std::string Word;
  size_t End = 0;
  for (; End < Rules.size(); ++End) {
    const StringRef Rest = Rules.substr(End);
    if (is_contained({"\\ ", "\\#", "$$"}, Rest.take_front(2))) {
      Word += Rules[++End];
    } else if (Rest.starts_with("\\\n")) {
      ++End;
    } else if (!isSpace(Rest[0])) {
      Word += Rest[0];
    } else {
      if (!Word.empty())
        Listed.insert(realPath(std::exchange(Word, "")));
      if (Rest[0] == '\n')
        break;
    }
  }
  std::string Added, Phony;
  for (StringRef Path : Paths) {
    // Make has no way to spell these.
    if (Listed.contains(Path) || Path.find_first_of("\n:;") != StringRef::npos)
      continue;
    std::string Escaped;
    for (char C : Path)
      (Escaped += C == '$' ? "$" : C == ' ' || C == '#' ? "\\" : "") += C;
    Added += " \\\n  " + Escaped;
    Phony += ArePhony ? Escaped + ":\n" : "";
  }
  return (Rules.take_front(End) + Added + Rules.substr(End) + Phony).str();
}

} // namespace wavelift
