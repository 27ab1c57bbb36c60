#include "Merge.h"
#include "wavelift/Core/Encoding.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral OpeningMarker = "<<<<<<< edited by hand";

using Lines = std::vector<std::string>;

/// Replaces the base's lines from Begin up to End.
struct Hunk {
  size_t Begin = 0;
  size_t End = 0;
  std::string Text;
};

Lines linesOf(StringRef Text) {
  Lines All;
  while (!Text.empty()) {
    size_t Size = std::min(Text.find('\n'), Text.size() - 1) + 1;
    All.emplace_back(Text.take_front(Size));
    Text = Text.drop_front(Size);
  }
  return All;
}

/// The positions of the lines that two texts share, by Myers's algorithm, last
/// first. Texts that differ in very many lines are taken to share none.
std::vector<std::pair<int, int>> commonLines(const Lines &A, const Lines &B) {
  constexpr int MostSteps = 6000;
  int SizeA = A.size(), SizeB = B.size();
  // Reached[D][I] is how far into A a path of D steps gets on diagonal 2I - D.
  std::vector<std::vector<int>> Reached;
  auto Inserts = [&](int D, int I) {
    return I == 0 || (I < D && Reached[D - 1][I - 1] < Reached[D - 1][I]);
  };
  auto StartOf = [&](int D, int I) {
    if (D == 0)
      return 0;
    return Inserts(D, I) ? Reached[D - 1][I] : Reached[D - 1][I - 1] + 1;
  };
  for (int D = 0; D < MostSteps; ++D) {
    Reached.emplace_back(D + 1);
    for (int I = 0; I <= D; ++I) {
      int X = StartOf(D, I), Y = X - (2 * I - D);
      for (; X < SizeA && Y < SizeB && A[X] == B[Y]; ++Y)
        ++X;
      Reached[D][I] = X;
      if (X < SizeA || Y < SizeB)
        continue;
      std::vector<std::pair<int, int>> Common;
      for (; D >= 0; I -= D > 0 && !Inserts(D, I), --D)
        for (X = Reached[D][I] - 1; X >= StartOf(D, I); --X)
          Common.emplace_back(X, X - (2 * I - D));
      return Common;
    }
  }
  return {};
}

std::vector<Hunk> hunksOf(const Lines &Base, StringRef ChangedText) {
  Lines Changed = linesOf(ChangedText);
  auto Common = commonLines(Base, Changed);
  Common.emplace(Common.begin(), Base.size(), Changed.size());
  std::vector<Hunk> Hunks;
  size_t Old = 0, New = 0;
  for (auto [NextOld, NextNew] : reverse(Common)) {
    if (Old != size_t(NextOld) || New != size_t(NextNew))
      Hunks.push_back({Old, size_t(NextOld),
                       join(ArrayRef(Changed).slice(New, NextNew - New), "")});
    Old = NextOld + 1;
    New = NextNew + 1;
  }
  return Hunks;
}

std::string textOf(const Lines &Base, size_t Begin, size_t End,
                   ArrayRef<Hunk> Hunks = {}) {
  std::string Text;
  auto CopyUpTo = [&](size_t Limit) {
    for (; Begin < Limit; ++Begin)
      Text += Base[Begin];
  };
  for (const Hunk &Each : Hunks) {
    CopyUpTo(Each.Begin);
    Text += Each.Text;
    Begin = Each.End;
  }
  CopyUpTo(End);
  return Text;
}

std::string asLines(std::string Text) {
  return Text.empty() || Text.ends_with('\n') ? std::move(Text) : Text + '\n';
}

} // namespace

MergedText mergeTexts(StringRef BaseText, StringRef Edited, StringRef Ported) {
  Lines Base = linesOf(BaseText);
  std::array Hunks = {hunksOf(Base, Edited), hunksOf(Base, Ported)};
  std::array<ArrayRef<Hunk>, 2> Rest = {Hunks[0], Hunks[1]};
  MergedText Result;
  size_t Done = 0;
  while (!Rest[0].empty() || !Rest[1].empty()) {
    // Takes the earliest hunk, and all that overlap it or each other.
    auto Order = [&](size_t Side) {
      return Rest[Side].empty()
                 ? std::pair(SIZE_MAX, SIZE_MAX)
                 : std::pair(Rest[Side][0].Begin, Rest[Side][0].End);
    };
    auto [Begin, End] = std::min(Order(0), Order(1));
    std::array<size_t, 2> Taken = {};
    for (bool Grew = true; std::exchange(Grew, false);) {
      for (size_t Side : {0, 1}) {
        if (Taken[Side] == Rest[Side].size())
          continue;
        const Hunk &Next = Rest[Side][Taken[Side]];
        if (Next.Begin < End || Next.End == Begin) {
          End = std::max(End, Next.End);
          ++Taken[Side];
          Grew = true;
        }
      }
    }
    std::string Mine = textOf(Base, Begin, End, Rest[0].take_front(Taken[0]));
    std::string New = textOf(Base, Begin, End, Rest[1].take_front(Taken[1]));
    Result.Text += textOf(Base, Done, Begin);
    if (Taken[0] && Taken[1] && Mine != New) {
      Result.HasConflicts = true;
      Result.Clashing += Mine + '\0';
      Result.Text += OpeningMarker.str() + "\n" + asLines(Mine) + "=======\n" +
                     asLines(New) + ">>>>>>> new port\n";
    } else {
      Result.Text += Taken[0] ? Mine : New;
    }
    Done = End;
    for (size_t Side : {0, 1})
      Rest[Side] = Rest[Side].drop_front(Taken[Side]);
  }
  Result.Text += textOf(Base, Done, Base.size());
  return Result;
}

/// The text, with no byte standing in for another.
static std::optional<DecodedText> linesToMerge(StringRef Bytes) {
  std::optional<DecodedText> Decoded = decodeText(Bytes);
  if (Decoded && Decoded->Stored == Encoding::DoubleByte)
    return DecodedText{Bytes.str()};
  return Decoded;
}

std::optional<MergedText> mergeFiles(StringRef BaseBytes, StringRef EditedBytes,
                                     StringRef PortedBytes) {
  std::optional<DecodedText> Base = linesToMerge(BaseBytes),
                             Edited = linesToMerge(EditedBytes),
                             Ported = linesToMerge(PortedBytes);
  if (!Base || !Edited || !Ported)
    return std::nullopt;
  MergedText Both = mergeTexts(Base->Text, Edited->Text, Ported->Text);
  Encoding Stored =
      Edited->Stored == Base->Stored ? Ported->Stored : Edited->Stored;
  // One side may have moved to UTF-16, while the other added 8-bit text.
  std::string Bytes = encodeText(Both.Text, Stored);
  if (linesToMerge(Bytes).value_or(DecodedText()).Text.size() !=
      Both.Text.size())
    return std::nullopt;
  Both.Text = std::move(Bytes);
  return Both;
}

bool hasConflictMarkers(StringRef Bytes) {
  std::string Text = "\n" + decodeText(Bytes).value_or(DecodedText()).Text;
  return StringRef(Text).contains("\n" + OpeningMarker.str());
}

std::string uniteTexts(StringRef Old, StringRef New) {
  Lines Base = linesOf(Old);
  std::vector<Hunk> Hunks = hunksOf(Base, New);
  for (Hunk &Each : Hunks)
    Each.Begin = Each.End;
  return textOf(Base, 0, Base.size(), Hunks);
}

} // namespace wavelift
