// Writes a plan all or nothing.
//
// A journal first names every path that will change. Each new file is then
// staged beside its place, and only when all are there are they renamed into
// place, with the old ones kept as hard links. Renaming the journal commits.
// Until then, a failure or the next run puts everything back.

#include "Disk.h"
#include "Manifest.h"
#include "Paths.h"
#include "Walk.h"
#include "wavelift/Project/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral OpenJournal = ".wavelift-state/journal";
constexpr StringLiteral CommittedJournal = ".wavelift-state/committed";

/// One line of the journal. Hashes are as hashOnDisk gives them.
struct Step {
  std::string Before;
  std::string After;
  std::string Path;
};

/// Keeps other runs away from a folder. The system releases it on any exit.
class FolderLock {
public:
  explicit FolderLock(const std::string &Folder)
      : Handle(::open(Folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    ::flock(Handle, LOCK_EX);
  }
  FolderLock(const FolderLock &) = delete;
  FolderLock &operator=(const FolderLock &) = delete;
  ~FolderLock() { ::close(Handle); }

private:
  int Handle;
};

/// A hidden name beside the path, which is short whatever the path's length.
std::string beside(StringRef Path, StringRef Purpose) {
  return (sys::path::parent_path(Path) + "/.wavelift-" + Purpose + "-" +
          hashOf(sys::path::filename(Path)))
      .str();
}

Error checked(int Status) {
  return Status == 0 ? Error::success() : errorCodeToError(errnoAsErrorCode());
}

/// Takes back a step, unless its file has been changed since.
Error undo(const Step &Each, const std::string &Path) {
  Expected<std::string> Now = hashOnDisk(Path);
  if (!Now)
    return Now.takeError();
  if (*Now != Each.After || *Now == Each.Before)
    return Error::success();
  if (Each.Before.empty()) {
    // A folder that others have put files in stays.
    std::ignore = sys::fs::remove(Path);
    return Error::success();
  }
  Error Failure = checked(::rename(beside(Path, "old").c_str(), Path.c_str()));
  return Failure ? createFileError(Path, std::move(Failure)) : Error::success();
}

/// Ends the transaction that a journal describes, and removes its traces.
Error settle(const std::string &Folder, StringRef Journal) {
  std::string JournalPath = joinPath(Folder, Journal);
  if (!sys::fs::exists(JournalPath))
    return Error::success();
  auto Bytes = readBytes(JournalPath);
  if (!Bytes)
    return Bytes.takeError();
  SmallVector<StringRef, 0> Lines;
  (*Bytes)->getBuffer().split(Lines, '\n');
  // What follows the last line end is empty, or was cut short by a kill.
  Lines.pop_back();
  for (StringRef Line : reverse(Lines)) {
    SmallVector<StringRef, 3> Fields;
    Line.split(Fields, ' ', 2);
    Fields.resize(3);
    Step Each{Fields[0].str(), Fields[1].str(), unescapePath(Fields[2])};
    if (!staysBelow(Folder, Each.Path))
      continue;
    std::string Path = joinPath(Folder, Each.Path);
    ::unlink(beside(Path, "new").c_str());
    if (Journal == OpenJournal)
      if (Error Failure = undo(Each, Path))
        return Failure;
    ::unlink(beside(Path, "old").c_str());
  }
  ::unlink(JournalPath.c_str());
  ::rmdir(joinPath(Folder, StateFolder).c_str());
  return Error::success();
}

Error settleAll(const std::string &Folder) {
  if (Error Failure = settle(Folder, OpenJournal))
    return Failure;
  return settle(Folder, CommittedJournal);
}

Expected<std::string> hashAfter(const PlannedWrite &Write) {
  switch (Write.Is) {
  case PlannedWrite::File:
    return hashOf(Write.Content);
  case PlannedWrite::Copy:
    return hashOnDisk(Write.Content);
  case PlannedWrite::Link:
    return hashOfLink(Write.Content);
  case PlannedWrite::Folder:
    return "folder";
  case PlannedWrite::Removal:
    break;
  }
  return "";
}

Error stage(const PlannedWrite &Write, const std::string &Path) {
  std::string New = beside(Path, "new");
  ::unlink(New.c_str());
  switch (Write.Is) {
  case PlannedWrite::Folder:
    if (std::error_code Problem = sys::fs::create_directory(Path))
      return errorCodeToError(Problem);
    return checked(::chmod(Path.c_str(), Write.Permissions));
  case PlannedWrite::Link:
    return checked(::symlink(Write.Content.c_str(), New.c_str()));
  case PlannedWrite::Copy:
    if (std::error_code Problem = sys::fs::copy_file(Write.Content, New))
      return errorCodeToError(Problem);
    return checked(::chmod(New.c_str(), Write.Permissions));
  case PlannedWrite::File: {
    // Only what takes the place of something must outlive a power cut.
    bool Replaces = !Write.Replaces.empty();
    if (Error Failure =
            createFile(New, Write.Content, Write.Permissions, Replaces))
      return Failure;
    // Only a privileged user can keep another's ownership.
    if (struct stat Old; Replaces && ::stat(Path.c_str(), &Old) == 0)
      std::ignore = ::chown(New.c_str(), Old.st_uid, Old.st_gid);
    return Error::success();
  }
  case PlannedWrite::Removal:
    break;
  }
  return Error::success();
}

Error install(const PlannedWrite &Write, const std::string &Path) {
  if (Write.Is == PlannedWrite::Folder)
    return Error::success();
  Expected<std::string> Now = hashOnDisk(Path);
  if (!Now)
    return Now.takeError();
  if (*Now != Write.Replaces)
    return createStringError("it changed while wavelift ran");
  std::string Old = beside(Path, "old");
  if (Write.Is == PlannedWrite::Removal)
    return checked(::rename(Path.c_str(), Old.c_str()));
  ::unlink(Old.c_str());
  // Some file systems have no hard links.
  if (!Now->empty() && ::link(Path.c_str(), Old.c_str()) != 0)
    if (std::error_code Problem = sys::fs::copy_file(Path, Old))
      return errorCodeToError(Problem);
  return checked(::rename(beside(Path, "new").c_str(), Path.c_str()));
}

Error carryOut(const OutputPlan &Plan) {
  std::string Journal;
  for (const PlannedWrite &Write : Plan.Writes) {
    Expected<std::string> After = hashAfter(Write);
    if (!After)
      return After.takeError();
    Journal +=
        Write.Replaces + " " + *After + " " + escapePath(Write.Path) + "\n";
  }
  std::string State = joinPath(Plan.Folder, StateFolder);
  std::string JournalPath = joinPath(Plan.Folder, OpenJournal);
  if (std::error_code Problem =
          sys::fs::create_directory(State, true, sys::fs::all_all))
    return createFileError(State, Problem);
  if (Error Failure = createFile(JournalPath, Journal, 0644, /*Durable=*/true))
    return createFileError(JournalPath, std::move(Failure));
  for (auto *Phase : {stage, install}) {
    for (const PlannedWrite &Write : Plan.Writes) {
      std::string Path = joinPath(Plan.Folder, Write.Path);
      if (Error Failure = Phase(Write, Path))
        return createFileError(Path, std::move(Failure));
    }
  }
  std::error_code Problem =
      sys::fs::rename(JournalPath, joinPath(Plan.Folder, CommittedJournal));
  return Problem ? createFileError(JournalPath, Problem) : Error::success();
}

} // namespace

Error recoverOutput(StringRef Folder) {
  std::string Real = realPath(Folder);
  if (!sys::fs::exists(joinPath(Real, StateFolder)))
    return Error::success();
  FolderLock Lock(Real);
  return settleAll(Real);
}

Error writeOutput(const OutputPlan &Plan) {
  if (std::error_code Problem = sys::fs::create_directories(
          Plan.Folder, /*IgnoreExisting=*/true, sys::fs::all_all))
    return createFileError(Plan.Folder, Problem);
  if (Plan.Writes.empty())
    return Error::success();
  FolderLock Lock(Plan.Folder);
  if (Error Failure = settleAll(Plan.Folder))
    return Failure;
  Error Failure = carryOut(Plan);
  if (Error Stuck = settleAll(Plan.Folder))
    return joinErrors(std::move(Failure), std::move(Stuck));
  if (!Failure)
    return Error::success();
  return createStringError(toString(std::move(Failure)) +
                           "; no file was changed");
}

} // namespace wavelift
