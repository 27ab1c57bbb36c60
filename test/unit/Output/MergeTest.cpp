#include "Merge.h"
#include <gtest/gtest.h>
#include <random>

namespace wavelift {
namespace {

TEST(Merge, TakesChangesToNeighbouringLines) {
  MergedText Result = mergeTexts("a\nb\nc", "A\nb\nc", "a\nB\nc\nd");
  EXPECT_FALSE(Result.HasConflicts);
  EXPECT_EQ(Result.Text, "A\nB\nc\nd");
}

TEST(Merge, MarksRivalInsertionsButNotEqualOnes) {
  EXPECT_EQ(mergeTexts("a\n", "a\nx\n", "a\nx\n").Text, "a\nx\n");
  MergedText Result = mergeTexts("a\n", "a\nx\n", "a\ny");
  EXPECT_TRUE(Result.HasConflicts);
  EXPECT_EQ(Result.Text,
            "a\n<<<<<<< edited by hand\nx\n=======\ny\n>>>>>>> new port\n");
}

TEST(Merge, GivesTheOnlySideThatChanged) {
  std::mt19937 Random(11);
  auto Generate = [&] {
    std::string Text;
    for (unsigned Count = Random() % 12; Count > 0; --Count)
      (Text += char('a' + Random() % 4)) += '\n';
    return Text;
  };
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Base = Generate(), Changed = Generate();
    ASSERT_EQ(mergeTexts(Base, Changed, Base).Text, Changed);
    ASSERT_EQ(mergeTexts(Base, Base, Changed).Text, Changed);
    ASSERT_EQ(mergeTexts(Base, Changed, Changed).Text, Changed);
  }
}

TEST(Merge, UnitesTextsWithoutABase) {
  EXPECT_EQ(uniteTexts("top\na\nend\n", "top\nb\nend\n"), "top\na\nb\nend\n");
}

} // namespace
} // namespace wavelift
