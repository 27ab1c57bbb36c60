#include "Files.h"
#include "Command.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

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
      if (Error Problem = writeFile(Each.Path, Each.Text))
        return Problem;
  return Error::success();
}

void tellOfOutcome(const OutputPlan &Plan, StringRef Prefix, bool IsQuiet) {
  for (const std::string &Path : Plan.Merged)
    if (!IsQuiet)
      errs() << "Kept the hand edits in " << Prefix << Path << ".\n";
  for (const auto &[From, To] : Plan.Moved)
    errs() << "'" << Prefix << From << "' is now '" << Prefix << To
           << "', and its hand edits went with it.\n";
  for (const std::string &Path : Plan.Orphans)
    WithColor::warning(errs(), "wavelift")
        << "'" << Prefix << Path
        << "' is gone upstream, but stays for its hand edits; carry them over "
           "if they are still needed, and delete it\n";
  for (const auto &[Path, Backup] : Plan.Backups)
    errs() << "wavelift did not write the '" << Prefix << Path
           << "' that was there, so it is kept as '" << Prefix << Backup
           << "'.\n";
  for (const std::string &Path : Plan.Conflicts)
    fail("the hand edits in '" + Prefix + Path +
         "' clash with the new port, so it was left as it is; work in what '" +
         Prefix + Path + ConflictSuffix +
         "' shows, with no conflict markers, delete that file, and port again");
}

StringRef folderPrefix(StringRef Path) {
  return Path.drop_back(sys::path::filename(Path).size());
}

Access limitForReport(const Port &Result, StringRef Path) {
  std::set<FileId> Quoted;
  for (const Finding &Each : Result.Findings) {
    Quoted.insert(Each.Where.File);
    for (const Note &Remark : Each.Notes)
      Quoted.insert(Remark.Where.File);
  }
  for (const Edit &Each : Result.Applied.Edits)
    Quoted.insert(Each.Where.File);
  Quoted.erase(NoFile);
  std::string Folder = sys::path::parent_path(absolutePath(Path)).str();
  Access Limit;
  for (FileId Id : Quoted)
    Limit = Limit & limitForCopy((*Result.Sources)[Id].path(), Folder);
  Limit.Mode |= (Limit.Mode & 0044) >> 1;
  return Limit;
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
