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

/// Nothing if the bytes above 127 do not come in pairs.
static std::optional<std::vector<uint32_t>> readPairs(StringRef Text,
                                                      bool IsShiftJis) {
  std::vector<uint32_t> Found;
  // Accented letters of an 8-bit code page seldom make two pairs in a row.
  bool HasWord = false;
  for (size_t At = 0, LastPair = Text.size(); At < Text.size(); ++At) {
    uint8_t Byte = Text[At];
    if (Byte <= 0x80 || (IsShiftJis && Byte >= 0xA1 && Byte <= 0xDF))
      continue;
    ++At;
    if (At == Text.size() || uint8_t(Text[At]) < 0x40)
      return std::nullopt;
    HasWord |= std::exchange(LastPair, At) + 2 == At || Byte < 0xA0;
    if (Text[At] == '\\')
      Found.push_back(At);
  }
  return HasWord ? std::optional(Found) : std::nullopt;
}

std::vector<uint32_t> findSecondHalves(StringRef Text) {
  const auto *First = Text.bytes_begin();
  if (isLegalUTF8String(&First, Text.bytes_end()))
    return {};
  // Shift-JIS also has single bytes above 127, in a range where the others have
  // first halves.
  std::optional<std::vector<uint32_t>> Found =
      readPairs(Text, /*IsShiftJis=*/false);
  if (!Found)
    Found = readPairs(Text, /*IsShiftJis=*/true);
  return Found.value_or(std::vector<uint32_t>());
}

/// False if there is none to hide.
static bool hideBackslashes(std::string &Text) {
  if (StringRef(Text).contains(HiddenBackslash))
    return false;
  bool HasAny = false;
  for (uint32_t At : findSecondHalves(Text)) {
    StringRef Before = StringRef(Text).take_front(At);
    if (Before.substr(Before.rfind('\n') + 1).contains("//") &&
        StringRef(Text).substr(At + 1).ltrim(" \t\r").starts_with("\n")) {
      Text[At] = HiddenBackslash;
      HasAny = true;
    }
  }
  return HasAny;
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
  if (Stored == Encoding::Bytes && hideBackslashes(*Text))
    Stored = Encoding::DoubleByte;
  return DecodedText{std::move(*Text), Stored};
}

std::string encodeText(StringRef Text, Encoding Stored) {
  if (Stored == Encoding::Bytes)
    return Text.str();
  if (Stored == Encoding::BytesWithReturns)
    return replaced(Text, '\n', '\r');
  if (Stored == Encoding::DoubleByte)
    return replaced(Text, HiddenBackslash, '\\');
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
