#include "wavelift/Core/Positions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace wavelift {

/// The length of the first character; 0 if the text does not open with UTF-8.
static unsigned sequenceLength(StringRef Text) {
  return getUTF8SequenceSize(Text.bytes_begin(), Text.bytes_end());
}

/// Drops the first character, and returns its length in UTF-16.
static unsigned takeCharacter(StringRef &Text) {
  unsigned Bytes = std::max(sequenceLength(Text), 1U);
  Text = Text.drop_front(Bytes);
  return Bytes == 4 ? 2 : 1;
}

Utf16Position utf16PositionOf(const SourceFile &File, uint32_t Offset) {
  unsigned Line = File.locate(Offset).Line, Units = 0;
  StringRef Before = File.text().slice(File.offsetOfLine(Line), Offset);
  while (!Before.empty())
    Units += takeCharacter(Before);
  return {Line - 1, Units};
}

uint32_t offsetOf(const SourceFile &File, Utf16Position Position) {
  if (Position.Line >= File.lineCount())
    return File.text().size();
  Range Line = File.lineAt(File.offsetOfLine(Position.Line + 1));
  StringRef Rest = File.text(Line);
  for (unsigned Units = 0; Units < Position.Unit && !Rest.empty();)
    Units += takeCharacter(Rest);
  return Line.End - Rest.size();
}

std::string uriOfPath(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path) {
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  }
  return Uri;
}

std::optional<std::string> pathOfUri(StringRef Uri) {
  if (!Uri.consume_front_insensitive("file:"))
    return std::nullopt;
  if (Uri.consume_front("//"))
    Uri.consume_front("localhost");
  std::string Path;
  for (size_t At = 0; At < Uri.size(); ++At) {
    uint8_t Byte = Uri[At];
    if (Byte == '%' && At + 2 < Uri.size() &&
        tryGetHexFromNibbles(Uri[At + 1], Uri[At + 2], Byte))
      At += 2;
    Path += char(Byte);
  }
  if (!Path.starts_with('/') || Path.find('\0') != std::string::npos)
    return std::nullopt;
  return Path;
}

std::string validUtf8(StringRef Text) {
  std::string Valid;
  while (!Text.empty()) {
    unsigned Bytes = sequenceLength(Text);
    Valid += Bytes ? Text.take_front(Bytes) : "\xEF\xBF\xBD";
    Text = Text.drop_front(std::max(Bytes, 1U));
  }
  return Valid;
}

} // namespace wavelift
