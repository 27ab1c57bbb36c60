#include "Hunks.h"
#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Edits.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace wavelift;

namespace {

std::string randomText(std::mt19937 &Random, unsigned MostPieces) {
  static constexpr StringRef Pieces[] = {"a", "b", "\n", "\n", "\r\n"};
  std::string Text;
  for (unsigned Count = Random() % (MostPieces + 1); Count--;)
    Text += Pieces[Random() % std::size(Pieces)];
  return Text;
}

std::vector<Edit> randomEdits(std::mt19937 &Random, uint32_t Size) {
  std::vector<Edit> Edits;
  for (uint32_t At = Random() % 20; At <= Size;
       At += Random() % 3 * (Random() % 20)) {
    uint32_t End = std::min<uint32_t>(Size, At + Random() % 4);
    Edits.push_back({{0, std::exchange(At, End), End}, randomText(Random, 3)});
  }
  return Edits;
}

/// As strict as `git apply`: the numbers and the context must be exact.
std::string patch(const SourceFile &File, ArrayRef<Hunk> Hunks) {
  std::string Text;
  uint32_t Done = 0;
  for (const Hunk &Each : Hunks) {
    uint32_t Start = File.offsetOfLine(Each.OldLine);
    EXPECT_GE(Start, Done);
    Text += File.text().slice(Done, Start);
    EXPECT_EQ(Each.NewLine, StringRef(Text).count('\n') + 1);
    Done = Start;
    for (const auto &[Mark, Line] : Each.Lines) {
      if (Mark != '+') {
        EXPECT_EQ(File.text().slice(
                      Done, File.offsetOfLine(File.locate(Done).Line + 1)),
                  Line);
        Done += Line.size();
      }
      if (Mark != '-') {
        EXPECT_TRUE(Text.empty() || Text.ends_with('\n'));
        Text += Line;
      }
    }
  }
  return Text + File.text().substr(Done).str();
}

TEST(Hunks, GiveTheSameTextAsTheEdits) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 3000; ++Round) {
    SourceFile File(0, "/f", randomText(Random, 60), Encoding::Bytes);
    std::vector<Edit> Edits = randomEdits(Random, File.text().size());
    ASSERT_EQ(patch(File, hunksOf(File, Edits, Round % 4)),
              applyEdits(File, Edits))
        << "round " << Round;
  }
}

TEST(Hunks, ShowAnAddedLineAsJustThat) {
  SourceFile File(0, "/f", "a\nb\n", Encoding::Bytes);
  for (const Edit &Each :
       {Edit{{0, 1, 1}, "\nnew"}, Edit{{0, 2, 2}, "new\n"}}) {
    std::vector<Hunk> Hunks = hunksOf(File, Each, 0);
    ASSERT_EQ(Hunks.size(), 1U);
    ASSERT_EQ(Hunks[0].Lines.size(), 1U);
    EXPECT_EQ(Hunks[0].Lines[0].Text, "new\n");
  }
}

TEST(EditRuns, JoinOnlyWhatTouches) {
  SourceFile File(0, "/f", "abc\r\n", Encoding::Bytes);
  std::vector<Edit> Edits = {
      {{0, 0, 0}, "1\n"}, {{0, 0, 1}, "2"}, {{0, 2, 3}, "3"}};
  EXPECT_EQ(joinEdits(File, Edits),
            (std::vector<Edit>{{{0, 0, 1}, "1\r\n2"}, {{0, 2, 3}, "3"}}));
}

} // namespace
