#include "wavelift/Core/Encoding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Utf8Mark = "\xEF\xBB\xBF";

static bool isBigEndian(Encoding Stored) {
  return Stored == Encoding::Utf16Big || Stored == Encoding::Utf16BigWithoutBom;
}

/// Without a mark, UTF-16 shows in code's first characters, which are ASCII.
static Encoding guessEncoding(StringRef Bytes) {
  if (Bytes.starts_with(Utf8Mark))
    return Encoding::Utf8WithBom;
  if (Bytes.starts_with("\xFF\xFE"))
    return Encoding::Utf16Little;
  if (Bytes.starts_with("\xFE\xFF"))
    return Encoding::Utf16Big;
  if (Bytes.size() >= 4 && Bytes[0] && !Bytes[1] && Bytes[2] && !Bytes[3])
    return Encoding::Utf16LittleWithoutBom;
  if (Bytes.size() >= 4 && !Bytes[0] && Bytes[1] && !Bytes[2] && Bytes[3])
    return Encoding::Utf16BigWithoutBom;
  if (!Bytes.contains('\n') && Bytes.contains('\r'))
    return Encoding::BytesWithReturns;
  return Encoding::Bytes;
}

static std::string replaced(StringRef Text, char Old, char New) {
  std::string Result = Text.str();
  replace(Result, Old, New);
  return Result;
}

static std::optional<std::string> decodeUtf16(StringRef Bytes,
                                              Encoding Stored) {
  // A leading mark keeps the conversion from taking the text's own for one.
  SmallVector<UTF16, 0> Units = {UNI_UTF16_BYTE_ORDER_MARK_NATIVE};
  bool HasMark =
      Stored == Encoding::Utf16Little || Stored == Encoding::Utf16Big;
  size_t High = isBigEndian(Stored) ? 0 : 1;
  for (size_t I = HasMark ? 2 : 0; I + 1 < Bytes.size(); I += 2)
    Units.push_back(uint8_t(Bytes[I + High]) << 8 |
                    uint8_t(Bytes[I + 1 - High]));
  std::string Text;
  if (Bytes.size() % 2 || !convertUTF16ToUTF8String(Units, Text))
    return std::nullopt;
  return Text;
}

std::optional<DecodedText> decodeText(StringRef Bytes) {
  Encoding Stored = guessEncoding(Bytes);
  std::optional<std::string> Text;
  if (Stored == Encoding::Bytes)
    Text = Bytes;
  else if (Stored == Encoding::BytesWithReturns)
    Text = replaced(Bytes, '\r', '\n');
  else if (Stored == Encoding::Utf8WithBom)
    Text = Bytes.drop_front(Utf8Mark.size());
  else
    Text = decodeUtf16(Bytes, Stored);
  if (!Text || Text->find('\0') != std::string::npos)
    return std::nullopt;
  return DecodedText{std::move(*Text), Stored};
}

std::string encodeText(StringRef Text, Encoding Stored) {
  if (Stored == Encoding::Bytes)
    return Text.str();
  if (Stored == Encoding::BytesWithReturns)
    return replaced(Text, '\n', '\r');
  if (Stored == Encoding::Utf8WithBom)
    return Utf8Mark.str() += Text;
  SmallVector<UTF16, 0> Units;
  convertUTF8ToUTF16String(Text, Units);
  if (Stored == Encoding::Utf16Little || Stored == Encoding::Utf16Big)
    Units.insert(Units.begin(), UNI_UTF16_BYTE_ORDER_MARK_NATIVE);
  std::string Bytes;
  for (UTF16 Unit : Units) {
    Bytes += char(isBigEndian(Stored) ? Unit >> 8 : Unit);
    Bytes += char(isBigEndian(Stored) ? Unit : Unit >> 8);
  }
  return Bytes;
}

} // namespace wavelift
