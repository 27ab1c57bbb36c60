#include "wavelift/Core/Edits.h"
#include <gtest/gtest.h>

namespace wavelift {
namespace {

class EditsTest : public testing::Test {
protected:
  static Edit edit(uint32_t Begin, uint32_t End, std::string Text) {
    return {{0, Begin, End}, std::move(Text)};
  }
  std::string result() { return applyEdits(File, Set.edits()); }

  SourceSet Sources;
  const SourceFile &File = Sources.add("/a.cu", "abcdef\r\n");
  EditSet Set;
};

TEST_F(EditsTest, AddsAllOrNothing) {
  EXPECT_TRUE(Set.add({edit(1, 3, "X")}));
  EXPECT_FALSE(Set.add({edit(5, 6, "Y"), edit(2, 4, "Z")}));
  EXPECT_FALSE(Set.add({edit(2, 2, "inside")}));
  EXPECT_TRUE(Set.add({edit(1, 3, "X")}));
  EXPECT_EQ(result(), "aXdef\r\n");
}

TEST_F(EditsTest, KeepsTheOrderOfInsertions) {
  EXPECT_TRUE(Set.add({edit(1, 2, "B")}));
  EXPECT_TRUE(Set.add({edit(1, 1, "2"), edit(1, 1, "1")}));
  EXPECT_TRUE(Set.add({edit(1, 1, "0"), edit(2, 2, "\n")}));
  EXPECT_EQ(result(), "a210B\r\ncdef\r\n");
}

TEST_F(EditsTest, LetsAStructuralEditCarryAMechanicalOne) {
  EXPECT_TRUE(Set.add({edit(2, 3, "C")}, /*Mechanical=*/true));
  EXPECT_TRUE(Set.replaces({0, 1, 4}));
  EXPECT_FALSE(Set.replaces({0, 3, 4}));
  EXPECT_TRUE(
      Set.add({edit(1, 4, "{" + Set.textOf({0, 1, 4}, Sources) + "}")}));
  EXPECT_FALSE(Set.add({edit(0, 5, "")}));
  EXPECT_EQ(result(), "a{bCd}ef\r\n");
}

} // namespace
} // namespace wavelift
