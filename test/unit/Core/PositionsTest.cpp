#include "wavelift/Core/Positions.h"
#include "gtest/gtest.h"

using namespace wavelift;

namespace {

TEST(Positions, CountUtf16Units) {
  SourceFile File(0, "/f", "x\r\né😀\xFFz\r\n", Encoding::Bytes);
  for (auto [Offset, Unit] :
       {std::pair(3U, 0U), {5, 1}, {9, 3}, {10, 4}, {11, 5}}) {
    EXPECT_EQ(utf16PositionOf(File, Offset), (Utf16Position{1, Unit}));
    EXPECT_EQ(offsetOf(File, {1, Unit}), Offset);
  }
  EXPECT_EQ(offsetOf(File, {0, 99}), 1U);
  EXPECT_EQ(offsetOf(File, {99, 0}), File.text().size());
}

TEST(Positions, UrisKeepAnyPath) {
  EXPECT_EQ(uriOfPath("/a b/#%é"), "file:///a%20b/%23%25%C3%A9");
  EXPECT_EQ(pathOfUri(uriOfPath("/a b/#%é")), "/a b/#%é");
  EXPECT_EQ(pathOfUri("file://localhost/50%"), "/50%");
  for (const char *Uri : {"untitled:1", "file://host/a", "file:///a%00b"})
    EXPECT_EQ(pathOfUri(Uri), std::nullopt);
}

} // namespace
