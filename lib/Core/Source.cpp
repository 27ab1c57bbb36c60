#include "wavelift/Core/Source.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

SourceFile::SourceFile(FileId Id, std::string Path, std::string Text,
                       Encoding Stored)
    : Id(Id), Path(std::move(Path)), Text(std::move(Text)),
      Hash(xxh3_64bits(text())), Stored(Stored) {
  LineStarts.push_back(0);
  for (size_t At = 0; (At = text().find('\n', At)) != StringRef::npos;)
    LineStarts.push_back(++At);
}

LineColumn SourceFile::locate(uint32_t Offset) const {
  unsigned Line = upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {Line, Offset - LineStarts[Line - 1] + 1};
}

uint32_t SourceFile::offsetOfLine(unsigned Line) const {
  return Line <= lineCount() ? LineStarts[std::max(Line, 1U) - 1] : Text.size();
}

Range SourceFile::lineAt(uint32_t Offset) const {
  unsigned Line = locate(Offset).Line;
  uint32_t Begin = offsetOfLine(Line);
  StringRef Content = text().slice(Begin, offsetOfLine(Line + 1));
  if (Content.consume_back("\n"))
    Content.consume_back("\r");
  return {Id, Begin, Begin + uint32_t(Content.size())};
}

StringRef SourceFile::indentAt(uint32_t Offset) const {
  return text(lineAt(Offset)).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

StringRef SourceFile::newlineAt(uint32_t Offset) const {
  // A last line that has no end goes by the one before it.
  uint32_t Next = LineStarts[std::min(locate(Offset).Line, lineCount() - 1)];
  return text().take_front(Next).ends_with("\r\n") ? "\r\n" : "\n";
}

const SourceFile &SourceSet::add(std::string Path, std::string Text,
                                 Encoding Stored) {
  FileId Id = Files.size();
  ByPath[Path] = Id;
  return Files.emplace_back(Id, std::move(Path), std::move(Text), Stored);
}

const SourceFile *SourceSet::find(StringRef Path) const {
  auto Found = ByPath.find(Path);
  return Found == ByPath.end() ? nullptr : &Files[Found->second];
}

} // namespace wavelift
