// Source files and positions in them.

#ifndef WAVELIFT_CORE_SOURCE_H
#define WAVELIFT_CORE_SOURCE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include <compare>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace wavelift {

/// The index of a file in its SourceSet.
using FileId = uint32_t;
inline constexpr FileId NoFile = ~0U;

/// Half-open byte offsets into a SourceFile's text.
struct Range {
  FileId File = NoFile;
  uint32_t Begin = 0;
  uint32_t End = 0;

  explicit operator bool() const { return File != NoFile; }
  bool empty() const { return Begin == End; }
  bool contains(Range Inner) const {
    return File == Inner.File && Begin <= Inner.Begin && Inner.End <= End;
  }
  Range start() const { return {File, Begin, Begin}; }
  Range finish() const { return {File, End, End}; }
  auto operator<=>(const Range &) const = default;
};

/// Both count from 1, and the column counts bytes.
struct LineColumn {
  unsigned Line = 0;
  unsigned Column = 0;
};

/// How a file's text is stored. Bytes stands for UTF-8 and for every 8-bit
/// code page: they need no decoding, since edits add only ASCII.
enum class Encoding {
  Bytes,
  Utf8WithBom,
  Utf16Little,
  Utf16Big,
  Utf16LittleWithoutBom,
  Utf16BigWithoutBom,
  /// Bytes whose lines all end in a lone carriage return, read as line feeds.
  BytesWithReturns,
  /// Shift-JIS, GBK or Big5, with a comment whose last character has a
  /// backslash for its second byte. That byte is read as HiddenBackslash.
  DoubleByte,
};

class SourceFile {
public:
  SourceFile(FileId Id, std::string Path, std::string Text, Encoding Stored);

  FileId id() const { return Id; }
  /// Absolute, and without dots.
  const std::string &path() const { return Path; }
  /// Without a byte-order mark, and followed by a null character. Line ends
  /// are as stored.
  llvm::StringRef text() const { return Text; }
  llvm::StringRef text(Range R) const { return text().slice(R.Begin, R.End); }
  uint64_t hash() const { return Hash; }
  Encoding encoding() const { return Stored; }

  unsigned lineCount() const { return LineStarts.size(); }
  LineColumn locate(uint32_t Offset) const;
  /// The offset of a line's first byte; the text's size past the last line.
  uint32_t offsetOfLine(unsigned Line) const;
  /// The line that holds the offset, without its line end.
  Range lineAt(uint32_t Offset) const;
  /// The blanks that open the line that holds the offset.
  llvm::StringRef indentAt(uint32_t Offset) const;
  /// The line end in use at the offset: "\n" or "\r\n".
  llvm::StringRef newlineAt(uint32_t Offset) const;

private:
  FileId Id;
  std::string Path;
  std::string Text;
  uint64_t Hash;
  Encoding Stored;
  std::vector<uint32_t> LineStarts;
};

/// The files of one run. Adding a file keeps references to the others valid.
class SourceSet {
public:
  const SourceFile &add(std::string Path, std::string Text,
                        Encoding Stored = Encoding::Bytes);
  const SourceFile *find(llvm::StringRef Path) const;
  const SourceFile &operator[](FileId Id) const { return Files[Id]; }
  llvm::StringRef text(Range R) const { return Files[R.File].text(R); }

  size_t size() const { return Files.size(); }
  auto begin() const { return Files.begin(); }
  auto end() const { return Files.end(); }

private:
  std::deque<SourceFile> Files;
  llvm::StringMap<FileId> ByPath;
};

} // namespace wavelift

#endif
