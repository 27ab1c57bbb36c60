#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Edits.h"

using namespace llvm;

namespace wavelift {

std::vector<Edit> joinEdits(const SourceFile &File, ArrayRef<Edit> Edits) {
  std::vector<Edit> Joined;
  for (const Edit &Each : Edits) {
    if (Joined.empty() || Joined.back().Where.End != Each.Where.Begin)
      Joined.push_back({Each.Where, ""});
    Joined.back().Where.End = Each.Where.End;
    Joined.back().Text += textInFile(Each, File);
  }
  return Joined;
}

std::vector<ArrayRef<Edit>> splitByFile(ArrayRef<Edit> Edits) {
  std::vector<ArrayRef<Edit>> Runs;
  while (!Edits.empty()) {
    FileId File = Edits.front().Where.File;
    Runs.push_back(Edits.take_while(
        [&](const Edit &Each) { return Each.Where.File == File; }));
    Edits = Edits.drop_front(Runs.back().size());
  }
  return Runs;
}

} // namespace wavelift
