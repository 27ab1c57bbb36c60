#include "Origins.h"
#include "wavelift/Core/Edits.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {

static uint32_t originalOffset(const SourceFile &File, ArrayRef<Edit> Edits,
                               LineColumn At) {
  SourceFile Ported(File.id(), File.path(), applyEdits(File, Edits),
                    File.encoding());
  uint32_t Start = Ported.offsetOfLine(std::max(At.Line, 1U));
  int64_t Offset = std::min<int64_t>(
      Start + (At.Column ? At.Column - 1 : Ported.indentAt(Start).size()),
      Ported.lineAt(Start).End);
  for (const Edit &Each : Edits) {
    if (Each.Where.File != File.id() || Offset < Each.Where.Begin)
      continue;
    int64_t Written = textInFile(Each, File).size();
    if (Offset < Each.Where.Begin + Written)
      return Each.Where.Begin;
    Offset -= Written - (Each.Where.End - Each.Where.Begin);
  }
  return std::min<int64_t>(Offset, File.text().size());
}

Range Origins::find(StringRef Place, StringRef Folder) const {
  LineColumn At;
  for (unsigned Number = 0, Taken = 0;
       Taken < 2 && !Place.rsplit(':').second.getAsInteger(10, Number);
       ++Taken) {
    At = {Number, At.Line};
    Place = Place.rsplit(':').first;
  }
  std::string Path =
      realPath(Place.starts_with("/") ? Place.str() : joinPath(Folder, Place));
  const SourceFile *File = isUnder(Path, Mirror)
                               ? Result.Sources->find(joinPath(
                                     Result.Root, relativeTo(Path, Mirror)))
                               : nullptr;
  if (!File)
    return {};
  uint32_t Offset = originalOffset(*File, Result.Applied.Edits, At);
  return {File->id(), Offset, Offset};
}

} // namespace wavelift
