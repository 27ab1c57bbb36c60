#include "Hunks.h"
#include "wavelift/Core/Edits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

/// Whole lines that others replace.
struct Block {
  unsigned Line = 0; ///< The first old one, counted from 0.
  unsigned Removed = 0;
  std::vector<std::string> Added;

  unsigned end() const { return Line + Removed; }
};

std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    size_t End = Text.find('\n');
    Lines.push_back(End == StringRef::npos ? Text : Text.take_front(End + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

/// Takes the edits that share lines with the first, and applies them.
Block takeBlock(const SourceFile &File, ArrayRef<Edit> &Edits) {
  auto LineOf = [&](uint32_t Offset) { return File.locate(Offset).Line; };
  unsigned First = LineOf(Edits.front().Where.Begin), Last = First;
  uint32_t Begin = File.offsetOfLine(First), Done = Begin;
  std::string Text;
  while (!Edits.empty() && LineOf(Edits.front().Where.Begin) <= Last) {
    const Edit &Each = Edits.consume_front();
    Text += File.text().slice(Done, Each.Where.Begin);
    Text += textInFile(Each, File);
    Done = Each.Where.End;
    Last = LineOf(Done);
  }
  uint32_t End = File.offsetOfLine(Last + 1);
  Text += File.text().slice(Done, End);

  std::vector<StringRef> OldLines = linesOf(File.text().slice(Begin, End));
  std::vector<StringRef> NewLines = linesOf(Text);
  ArrayRef Old(OldLines), New(NewLines);
  while (!Old.empty() && !New.empty() && Old.back() == New.back()) {
    Old = Old.drop_back();
    New = New.drop_back();
  }
  for (; !Old.empty() && !New.empty() && Old.front() == New.front(); ++First) {
    Old = Old.drop_front();
    New = New.drop_front();
  }
  return {First - 1, unsigned(Old.size()), {New.begin(), New.end()}};
}

std::vector<Block> blocksOf(const SourceFile &File, ArrayRef<Edit> Edits) {
  std::vector<Block> Blocks;
  while (!Edits.empty()) {
    Block Next = takeBlock(File, Edits);
    if (!Blocks.empty() && Blocks.back().end() == Next.Line) {
      Blocks.back().Removed += Next.Removed;
      append_range(Blocks.back().Added, Next.Added);
    } else if (Next.Removed || !Next.Added.empty()) {
      Blocks.push_back(std::move(Next));
    }
  }
  return Blocks;
}

} // namespace

std::vector<Hunk> hunksOf(const SourceFile &File, ArrayRef<Edit> Edits,
                          unsigned Context) {
  std::vector<Block> Blocks = blocksOf(File, Edits);
  std::vector<Hunk> Hunks;
  unsigned Done = 0;
  int Growth = 0;
  auto CopyUpTo = [&](unsigned End, char Mark) {
    for (; Done < End; ++Done) {
      StringRef Line = File.text().slice(File.offsetOfLine(Done + 1),
                                         File.offsetOfLine(Done + 2));
      if (!Line.empty())
        Hunks.back().Lines.push_back({Mark, Line.str()});
    }
  };
  for (Block &Each : Blocks) {
    if (Hunks.empty() || Each.Line > Done + 2 * Context) {
      if (!Hunks.empty())
        CopyUpTo(Done + Context, ' ');
      Done = Each.Line - std::min(Each.Line, Context);
      Hunks.push_back({Done + 1, Done + 1 + Growth});
    }
    CopyUpTo(Each.Line, ' ');
    CopyUpTo(Each.end(), '-');
    for (std::string &Line : Each.Added)
      Hunks.back().Lines.push_back({'+', std::move(Line)});
    Growth += int(Each.Added.size()) - int(Each.Removed);
  }
  if (!Hunks.empty())
    CopyUpTo(Done + Context, ' ');
  return Hunks;
}

Hunk replacementHunk(StringRef Old, StringRef New) {
  Hunk All;
  for (StringRef Line : linesOf(Old))
    All.Lines.push_back({'-', Line.str()});
  for (StringRef Line : linesOf(New))
    All.Lines.push_back({'+', Line.str()});
  return All;
}

} // namespace wavelift
