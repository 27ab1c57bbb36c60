#include "wavelift/Core/Source.h"
#include "gtest/gtest.h"

namespace wavelift {
namespace {

TEST(Source, LocatesOffsets) {
  SourceFile File(0, "/a.cu", "ab\n\tcd\r\nef", Encoding::Bytes);
  EXPECT_EQ(File.locate(0).Line, 1U);
  EXPECT_EQ(File.locate(5).Line, 2U);
  EXPECT_EQ(File.locate(5).Column, 3U);
  EXPECT_EQ(File.text(File.lineAt(5)), "\tcd");
  EXPECT_EQ(File.text(File.lineAt(10)), "ef");
  EXPECT_EQ(File.indentAt(5), "\t");
}

TEST(Source, LineEndsAreThoseInUseNearby) {
  SourceFile File(0, "/a.cu", "ab\ncd\r\nef", Encoding::Bytes);
  EXPECT_EQ(File.newlineAt(0), "\n");
  EXPECT_EQ(File.newlineAt(4), "\r\n");
  EXPECT_EQ(File.newlineAt(8), "\r\n");
}

} // namespace
} // namespace wavelift
