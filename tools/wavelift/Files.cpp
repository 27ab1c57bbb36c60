#include "Files.h"
#include "wavelift/Project/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

std::string currentFolder() {
  SmallString<128> Folder;
  return sys::fs::real_path(".", Folder) ? "" : Folder.str().str();
}

std::optional<std::string> readIfPresent(StringRef Path) {
  if (auto File = MemoryBuffer::getFile(Path))
    return (*File)->getBuffer().str();
  return std::nullopt;
}

Error writeWithFolders(StringRef Path, StringRef Bytes) {
  // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
  if (bool IsOther = false; !sys::fs::is_other(Path, IsOther) && IsOther) {
    std::error_code Problem;
    raw_fd_ostream OS(Path, Problem);
    if (!Problem) {
      OS << Bytes;
      OS.close();
      Problem = OS.error();
      OS.clear_error();
    }
    return Problem ? createFileError(Path, Problem) : Error::success();
  }
  StringRef Folder = sys::path::parent_path(Path);
  if (!Folder.empty())
    if (std::error_code Problem = sys::fs::create_directories(Folder))
      return createFileError(Folder, Problem);
  return writeFile(Path, Bytes);
}

Error addFiles(ArrayRef<GeneratedFile> Files) {
  for (const GeneratedFile &Each : Files)
    if (readIfPresent(Each.Path).value_or(Each.Text) != Each.Text)
      return createStringError("'" + Each.Path +
                               "' is in the way of a file that the port adds; "
                               "remove it, or choose another folder");
  for (const GeneratedFile &Each : Files)
    if (!sys::fs::exists(Each.Path))
      if (Error Problem = writeWithFolders(Each.Path, Each.Text))
        return Problem;
  return Error::success();
}

bool hasSourceSuffix(StringRef Path) {
  static constexpr StringRef Suffixes[] = {
      ".hip", ".cu", ".cuh", ".c",   ".cc",  ".cpp", ".cxx",
      ".h",   ".hh", ".hpp", ".hxx", ".inl", ".inc"};
  return is_contained(Suffixes, sys::path::extension(Path));
}

std::vector<GeneratedFile> placeBeside(StringRef Neighbour,
                                       ArrayRef<GeneratedFile> Files) {
  std::vector<GeneratedFile> Placed;
  for (const GeneratedFile &Each : Files) {
    SmallString<128> Path = sys::path::parent_path(Neighbour);
    sys::path::append(Path, Each.Path);
    Placed.push_back({Path.str().str(), Each.Text});
  }
  return Placed;
}

Expected<std::string> portedSource(const Port &Result, StringRef Path) {
  SmallString<128> Real;
  if (!sys::fs::real_path(Path, Real))
    if (const SourceFile *Source = Result.Sources->find(Real))
      return portedBytes(Result, Source->id());
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  return (*File)->getBuffer().str();
}

} // namespace wavelift
