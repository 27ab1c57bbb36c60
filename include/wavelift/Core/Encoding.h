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

} // namespace wavelift

#endif
