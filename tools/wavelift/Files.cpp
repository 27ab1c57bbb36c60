#include "Files.h"
#include "Command.h"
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

void tellOfBackup(const SingleOutput &Output) {
  if (!Output.Backup.empty())
    errs() << "wavelift did not write the '" << Output.Path
           << "' that was there, so it is kept as '" << Output.Backup << "'.\n";
}

void tellOfConflict(StringRef Path) {
  fail("the hand edits in '" + Path +
       "' clash with the new port, so it was left as it is; the merge is in '" +
       Path + ".wavelift-conflict'");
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
