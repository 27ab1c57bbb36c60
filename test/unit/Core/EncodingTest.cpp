#include "wavelift/Core/Encoding.h"
#include <gtest/gtest.h>
#include <random>

namespace wavelift {
namespace {

TEST(Encoding, GivesBackWhateverItDecodes) {
  std::mt19937 Random(7);
  const std::array<std::string, 8> Parts = {
      "\xFF\xFE", "\xFE\xFF", "\xEF\xBB\xBF",    "a",
      "\xD8",     "\xDC",     std::string(1, 0), "\r\n"};
  unsigned Decoded = 0;
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Bytes;
    for (unsigned Count = Random() % 7; Count > 0; --Count)
      Bytes += Parts[Random() % Parts.size()];
    if (std::optional<DecodedText> Text = decodeText(Bytes)) {
      ASSERT_EQ(encodeText(Text->Text, Text->Stored), Bytes);
      Decoded += Text->Stored >= Encoding::Utf16Little;
    }
  }
  EXPECT_GT(Decoded, 1000U);
}

TEST(Encoding, RefusesBinaryData) {
  EXPECT_FALSE(decodeText(llvm::StringRef("\177ELF\0\0", 6)));
  EXPECT_FALSE(decodeText("\xFF\xFE"
                          "a"));
}

} // namespace
} // namespace wavelift
