#include "Manifest.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Title = "wavelift manifest ";
static constexpr StringLiteral MixedRoots = "mixed-roots";

std::string escapePath(StringRef Path) {
  std::string Line;
  for (char C : Path) {
    if (C == '%' || C == '\n' || C == '\r')
      Line += "%" + toHex(StringRef(&C, 1));
    else
      Line += C;
  }
  return Line;
}

std::string unescapePath(StringRef Line) {
  std::string Path;
  while (!Line.empty()) {
    std::string Byte;
    bool IsEscape =
        Line.front() == '%' && tryGetFromHex(Line.substr(1, 2), Byte);
    Path += IsEscape ? StringRef(Byte) : Line.take_front();
    Line = Line.substr(IsEscape ? 3 : 1);
  }
  return Path;
}

std::string printMode(unsigned Mode) {
  std::string Text;
  raw_string_ostream(Text) << format("%03o", Mode);
  return Text;
}

std::optional<unsigned> parseMode(StringRef Text) {
  unsigned Mode = 0;
  return to_integer(Text, Mode, 8) ? std::optional(Mode & 07777) : std::nullopt;
}

bool staysBelow(StringRef Folder, StringRef Relative) {
  std::string Path = joinPath(Folder, Relative);
  return !Relative.empty() && Path != Folder &&
         isUnder(realPath(sys::path::parent_path(Path)), Folder);
}

const FileRecord *Manifest::find(StringRef Path) const {
  auto Found = Files.find(Path);
  return Found == Files.end() ? nullptr : &Found->second;
}

/// False if the line is damaged. Version 1 has only `HASH PATH`.
static bool parseLine(StringRef Line, bool IsVersion1, Manifest &Read) {
  bool IsValid = true;
  auto TakeWord = [&] {
    StringRef Word;
    std::tie(Word, Line) = Line.split(' ');
    IsValid &= !Word.empty() &&
               all_of(Word, [](char C) { return isAlnum(C) || C == '-'; });
    return Word.str();
  };
  std::string First = TakeWord();
  if (First == MixedRoots)
    return Read.MayMixRoots = true;
  FileRecord Record{First};
  if (First == "conflict") {
    Record.Ancestor = TakeWord();
    Record.Hash = TakeWord();
  }
  if (!IsVersion1)
    Record.Mode = parseMode(TakeWord());
  // A record must not name a file outside the output.
  std::string Path = unescapePath(Line);
  if (joinPath("/output", Path) == "/output/" + Path)
    Read.Files[Path] = std::move(Record);
  return IsValid && !Line.empty();
}

Expected<Manifest> readManifest(const std::string &Path) {
  if (!isPresent(Path))
    return Manifest();
  auto Bytes = readBytes(Path);
  if (!Bytes)
    return Bytes.takeError();
  auto Refuse = [&](StringRef Why) {
    return createFileError(
        Path,
        createStringError(Why + "; restore it, or port into a new folder"));
  };
  // A checkout on Windows may have changed the line ends.
  auto [Version, Rest] = (*Bytes)->getBuffer().split('\n');
  Version = Version.rtrim('\r');
  if (!Version.consume_front(Title) || (Version != "1" && Version != "2"))
    return Refuse("it is damaged, or a newer wavelift wrote it");
  Manifest Read{.MayMixRoots = Version == "1"};
  for (StringRef Line : split(Rest, '\n'))
    if (Line = Line.rtrim('\r');
        !Line.empty() && !parseLine(Line, Version == "1", Read))
      return Refuse("it is damaged");
  return Read;
}

std::string printManifest(const Manifest &Record) {
  std::string Text = (Title + "2\n").str();
  if (Record.MayMixRoots)
    Text += (MixedRoots + "\n").str();
  for (const auto &[Path, File] : Record.Files) {
    if (File.hasConflict())
      Text += "conflict " + File.Ancestor + " ";
    Text += File.Hash + " " + (File.Mode ? printMode(*File.Mode) : "-") + " " +
            escapePath(Path) + "\n";
  }
  return Text;
}

} // namespace wavelift
