#include "Manifest.h"
#include "Disk.h"
#include "Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral FirstLine = "wavelift manifest 1";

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

Expected<Manifest> readManifest(StringRef Folder) {
  std::string Path = joinPath(Folder, ManifestPath);
  Manifest Files;
  if (!sys::fs::exists(Path))
    return Files;
  auto Bytes = readBytes(Path);
  if (!Bytes)
    return Bytes.takeError();
  auto Refuse = [&](StringRef Why) {
    return createFileError(
        Path,
        createStringError(Why + "; restore it, or port into a new folder"));
  };
  // A checkout on Windows may have changed the line ends.
  auto [First, Rest] = (*Bytes)->getBuffer().split('\n');
  if (First.rtrim('\r') != FirstLine)
    return Refuse("it is damaged, or a newer wavelift wrote it");
  for (StringRef Line : split(Rest, '\n')) {
    auto [Hash, Name] = Line.rtrim('\r').split(' ');
    if (Hash.empty() && Name.empty())
      continue;
    if (Name.empty() ||
        !all_of(Hash, [](char C) { return isAlnum(C) || C == '-'; }))
      return Refuse("it is damaged");
    Files[unescapePath(Name)] = Hash;
  }
  return Files;
}

std::string printManifest(const Manifest &Files) {
  std::string Text = (FirstLine + "\n").str();
  for (const auto &[Path, Hash] : Files)
    Text += Hash + " " + escapePath(Path) + "\n";
  return Text;
}

} // namespace wavelift
