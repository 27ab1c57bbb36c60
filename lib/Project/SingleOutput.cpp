// The last port of FILE is kept as .wavelift-state/files/FILE beside it, as the
// base for merging. Each output has its own record, so that the parallel jobs
// of a build do not get in each other's way.

#include "wavelift/Project/SingleOutput.h"
#include "Disk.h"
#include "Merge.h"
#include "Paths.h"
#include "Walk.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Project/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

constexpr StringLiteral ConflictSuffix = ".wavelift-conflict";

std::optional<std::string> readIfPresent(StringRef Path) {
  if (sys::fs::is_regular_file(Path))
    if (auto File = MemoryBuffer::getFile(Path))
      return (*File)->getBuffer().str();
  return std::nullopt;
}

/// A device or a pipe, or the process's own output under another name.
static bool isStream(StringRef Path) {
  bool IsOther = false;
  return Path.starts_with("/dev/std") || Path.starts_with("/dev/fd/") ||
         (!sys::fs::is_other(Path, IsOther) && IsOther);
}

Error makeFoldersFor(StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  // LLVM's default would shut other users out, whatever the umask says.
  if (!Folder.empty())
    if (std::error_code Problem = sys::fs::create_directories(
            Folder, /*IgnoreExisting=*/true, sys::fs::all_all))
      return createFileError(Folder, Problem);
  return Error::success();
}

Error writeWithFolders(StringRef Path, StringRef Bytes) {
  if (isStream(Path)) {
    std::error_code Problem;
    raw_fd_ostream OS(Path, Problem, sys::fs::OF_Append);
    if (!Problem) {
      OS << Bytes;
      OS.close();
      Problem = OS.error();
      OS.clear_error();
    }
    return Problem ? createFileError(Path, Problem) : Error::success();
  }
  if (Error Problem = makeFoldersFor(Path))
    return Problem;
  return writeFile(Path, Bytes);
}

std::string freeBackupName(StringRef First, StringRef Bytes) {
  std::string Name = First.str();
  for (unsigned Number = 1;
       sys::fs::exists(Name) && readIfPresent(Name) != Bytes; ++Number)
    Name = (First + "." + Twine(Number)).str();
  return Name;
}

static std::string recordOf(StringRef Path) {
  std::string Folder =
      joinPath(sys::path::parent_path(realPath(Path)), StateFolder);
  return Folder + "/files/" + sys::path::filename(Path).str();
}

Expected<SingleOutput> SingleOutput::plan(StringRef Path, std::string Ported) {
  SingleOutput New;
  New.Path = Path;
  New.Ported = New.Content = std::move(Ported);
  if (isStream(Path) || !sys::fs::exists(Path))
    return New;
  auto File = readBytes(Path);
  if (!File)
    return File.takeError();
  New.Old = (*File)->getBuffer();
  std::optional<std::string> Base = readIfPresent(recordOf(Path));
  if (Base && sys::fs::exists(Path + ConflictSuffix)) {
    New.Is = Conflict;
    New.IsOpenConflict = true;
    return New;
  }
  if (New.Old->empty() || New.Old == New.Ported || New.Old == Base)
    return New;

  std::optional<DecodedText> Before = decodeText(Base.value_or("")),
                             Mine = decodeText(*New.Old),
                             Theirs = decodeText(New.Ported);
  if (!Base || !Before || !Mine || !Theirs) {
    New.Backup = freeBackupName(New.Path + ".orig", *New.Old);
    return New;
  }
  MergedText Both = mergeTexts(Before->Text, Mine->Text, Theirs->Text);
  New.Is = Both.HasConflicts ? Conflict : Merged;
  New.Content = encodeText(Both.Text, Mine->Stored);
  return New;
}

Error SingleOutput::write() const {
  // The user may be at work on it.
  if (IsOpenConflict)
    return Error::success();
  if (!Backup.empty())
    if (Error Problem = writeFile(Backup, *Old))
      return Problem;
  std::string Target = Is == Conflict ? Path + ConflictSuffix.str() : Path;
  if (Error Problem = writeWithFolders(Target, Content))
    return Problem;
  return isStream(Path) ? Error::success()
                        : writeWithFolders(recordOf(Path), Ported);
}

} // namespace wavelift
