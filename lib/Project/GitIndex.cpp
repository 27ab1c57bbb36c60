// The format is that of gitformat-index(5).

#include "GitIndex.h"
#include "Paths.h"
#include "wavelift/Project/SingleOutput.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;

namespace wavelift {

static uint64_t readVarint(const DataExtractor &Data,
                           DataExtractor::Cursor &At) {
  uint8_t Byte = Data.getU8(At);
  uint64_t Value = Byte & 0x7F;
  while (Byte & 0x80) {
    Byte = Data.getU8(At);
    Value = (Value + 1) << 7 | (Byte & 0x7F);
  }
  return Value;
}

std::vector<std::string> parseGitIndex(StringRef Bytes, size_t HashBytes) {
  constexpr unsigned StatBytes = 40, HasMoreFlags = 0x4000, LongestPath = 4096;
  DataExtractor Data(Bytes, /*IsLittleEndian=*/false, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  bool IsIndex = Data.getBytes(At, 4) == "DIRC";
  uint32_t Version = Data.getU32(At), Count = Data.getU32(At);
  std::vector<std::string> Paths;
  std::string Path;
  while (IsIndex && At && Paths.size() < Count && Path.size() < LongestPath) {
    uint64_t Start = At.tell();
    Data.skip(At, StatBytes + HashBytes);
    if (Data.getU16(At) & HasMoreFlags)
      Data.skip(At, 2);
    // Version 4 gives each path as a change to the end of the one before.
    uint64_t Dropped = Version >= 4 ? readVarint(Data, At) : Path.size();
    Path.resize(Path.size() - std::min<uint64_t>(Dropped, Path.size()));
    Path += Data.getCStrRef(At);
    if (At)
      Paths.push_back(Path);
    if (Version < 4)
      Data.skip(At, offsetToAlignment(At.tell() - Start, Align(8)));
  }
  consumeError(At.takeError());
  return Paths;
}

static std::string textOf(const std::string &Path) {
  return readIfPresent(Path).value_or("");
}

std::vector<std::string> trackedFiles(StringRef Top) {
  std::string Folder = joinPath(Top, ".git");
  // In a submodule or a linked work tree, `.git` is a file that names the
  // folder.
  std::string Link = textOf(Folder);
  if (StringRef Target = Link; Target.consume_front("gitdir:"))
    Folder = joinPath(Top, Target.trim());
  bool IsSha256 =
      StringRef(textOf(Folder + "/config")).contains("objectformat = sha256");
  std::vector<std::string> Paths =
      parseGitIndex(textOf(Folder + "/index"), IsSha256 ? 32 : 20);
  sort(Paths);
  return Paths;
}

} // namespace wavelift
