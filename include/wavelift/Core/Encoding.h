// Converts between a file's bytes and the text that rules read.

#ifndef WAVELIFT_CORE_ENCODING_H
#define WAVELIFT_CORE_ENCODING_H

#include "wavelift/Core/Source.h"
#include <optional>

namespace wavelift {

struct DecodedText {
  std::string Text;
  Encoding Stored = Encoding::Bytes;
};

/// Nothing for bytes that are not text. Encoding the result gives them back.
std::optional<DecodedText> decodeText(llvm::StringRef Bytes);
std::string encodeText(llvm::StringRef Text, Encoding Stored);

/// Stands for the byte that would make a comment swallow the next line.
inline constexpr char HiddenBackslash = '\x7F';

/// If the text reads as a code page with characters of two bytes, and not as
/// UTF-8: the offsets of the backslashes that are the second half of one.
std::vector<uint32_t> findSecondHalves(llvm::StringRef Text);

} // namespace wavelift

#endif
