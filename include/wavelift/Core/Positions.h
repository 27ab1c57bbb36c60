// Files and places in them as editors and SARIF name them: by URI, and by
// columns that count UTF-16 code units.

#ifndef WAVELIFT_CORE_POSITIONS_H
#define WAVELIFT_CORE_POSITIONS_H

#include "wavelift/Core/Source.h"
#include <optional>

namespace wavelift {

/// Both count from 0. A byte that is not UTF-8 is one unit.
struct Utf16Position {
  unsigned Line = 0;
  unsigned Unit = 0;

  auto operator<=>(const Utf16Position &) const = default;
};

Utf16Position utf16PositionOf(const SourceFile &File, uint32_t Offset);
/// A position past the end of its line, or of the file, means that end.
uint32_t offsetOf(const SourceFile &File, Utf16Position Position);

/// A file URI for an absolute path, and a relative reference for any other.
std::string uriOfPath(llvm::StringRef Path);
/// Nothing unless it is the URI of a local file.
std::optional<std::string> pathOfUri(llvm::StringRef Uri);

/// The text with U+FFFD for each byte that is not UTF-8.
std::string validUtf8(llvm::StringRef Text);

} // namespace wavelift

#endif
