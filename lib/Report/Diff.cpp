// The diff has no `diff --git` lines: with them, `git apply` takes paths from
// the top of the repository, and silently skips files when run below it.

#include "wavelift/Report/Diff.h"
#include "Hunks.h"
#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Edits.h"
#include "wavelift/Core/Encoding.h"
#include "llvm/Support/Format.h"
#include <map>

using namespace llvm;

namespace wavelift {
namespace {

struct FileDiff {
  bool IsNew = false;
  std::vector<Hunk> Hunks;
};

/// The hunks are of the file's bytes, since that is what a patch applies to.
std::vector<Hunk> hunksOfBytes(const SourceFile &File, ArrayRef<Edit> Edits) {
  constexpr unsigned Context = 3;
  if (File.encoding() == Encoding::Bytes)
    return hunksOf(File, Edits, Context);
  std::string Bytes = encodeText(File.text(), File.encoding());
  if (!is_contained({Encoding::Utf8WithBom, Encoding::DoubleByte},
                    File.encoding()))
    return {replacementHunk(
        Bytes, encodeText(applyEdits(File, Edits), File.encoding()))};
  std::vector<Edit> Moved = Edits;
  for (Edit &Each : Moved) {
    Each.Where.Begin += Bytes.size() - File.text().size();
    Each.Where.End += Bytes.size() - File.text().size();
  }
  return hunksOf({File.id(), File.path(), Bytes, Encoding::Bytes}, Moved,
                 Context);
}

/// Quoted in the way that both git and GNU patch read.
void printName(const std::string &Name, raw_ostream &OS) {
  auto IsSpecial = [](unsigned char C) {
    return C < ' ' || C == '"' || C == '\\';
  };
  if (none_of(Name, IsSpecial) && !Name.ends_with(' ')) {
    OS << Name << (is_contained(Name, ' ') ? "\t\n" : "\n");
    return;
  }
  OS << '"';
  OS.write_escaped(Name) << "\"\n";
}

void printHunk(const Hunk &Lines, raw_ostream &OS) {
  auto PrintSpan = [&](unsigned First, char Other) {
    size_t Count = count_if(
        Lines.Lines, [&](const HunkLine &Each) { return Each.Mark != Other; });
    OS << (Count ? First : First - 1) << ',' << Count;
  };
  OS.changeColor(raw_ostream::CYAN) << "@@ -";
  PrintSpan(Lines.OldLine, '+');
  OS << " +";
  PrintSpan(Lines.NewLine, '-');
  OS << " @@";
  OS.resetColor() << '\n';
  for (const auto &[Mark, Text] : Lines.Lines) {
    if (Mark != ' ')
      OS.changeColor(Mark == '+' ? raw_ostream::GREEN : raw_ostream::RED);
    OS << Mark << Text;
    OS.resetColor();
    if (!Text.ends_with('\n'))
      OS << "\n\\ No newline at end of file\n";
  }
}

} // namespace

void printDiff(const Port &Result, StringRef Folder, ExistingText Existing,
               raw_ostream &OS) {
  std::map<std::string, FileDiff> Files;
  for (ArrayRef<Edit> Edits : splitByFile(Result.Applied.Edits)) {
    const SourceFile &File = (*Result.Sources)[Edits.front().Where.File];
    Files[File.path()].Hunks = hunksOfBytes(File, Edits);
  }
  for (const GeneratedFile &File : Result.Applied.Files) {
    std::string Path = Result.Root + "/" + File.Path;
    std::optional<std::string> Old = Existing(Path);
    if (Old.value_or("") != File.Text)
      Files[Path] = {!Old, {replacementHunk(Old.value_or(""), File.Text)}};
  }
  for (const auto &[Path, Diff] : Files) {
    if (Diff.Hunks.empty())
      continue;
    std::string Name = StringRef(Path).substr(Folder.size()).ltrim('/').str();
    printName(Diff.IsNew ? "/dev/null" : "a/" + Name, OS << "--- ");
    printName("b/" + Name, OS << "+++ ");
    for (const Hunk &Each : Diff.Hunks)
      printHunk(Each, OS);
  }
}

} // namespace wavelift
