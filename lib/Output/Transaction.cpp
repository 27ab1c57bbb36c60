// A transaction has three phases, and its journal's name says which it is in.
//
//   1. `staging`: each new file is made in a hidden folder near its place.
//   2. `journal`: the new files are renamed into place, and the old ones are
//      kept in the hidden folders.
//   3. `committed`: the hidden folders are removed.
//
// A rename takes its file out of the hidden folder, so that folder shows
// exactly which steps this run has taken. A failure in phase 2, or the next run
// after a kill, undoes those and no others.
//
// Someone may edit a file between a kill and the next run. Undoing would then
// leave that file newer than the manifest says, so the transaction is finished
// instead.

#include "Transaction.h"
#include "Journal.h"
#include "Manifest.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace wavelift {

namespace {

constexpr StringLiteral Staging = "staging", Installing = "journal",
                        Committed = "committed";

std::string journalPath(const std::string &Folder, StringRef Phase) {
  return (Folder + "/" + StateFolder + "/" + Phase).str();
}

Error checked(int Status) {
  return Status == 0 ? Error::success() : errorCodeToError(errnoAsErrorCode());
}

Error changedMeanwhile() {
  return createStringError("it changed while wavelift ran");
}

/// Fails if something is there.
Error moveTo(const std::string &From, const std::string &To) {
  if (isPresent(To))
    return changedMeanwhile();
  int Status = ::renameat2(AT_FDCWD, From.c_str(), AT_FDCWD, To.c_str(),
                           RENAME_NOREPLACE);
  // NFS does not have the flag.
  return checked(Status != 0 && errno == EINVAL
                     ? ::rename(From.c_str(), To.c_str())
                     : Status);
}

bool holds(const std::string &Path, StringRef Hash) {
  return expectedToOptional(hashOnDisk(Path)) == Hash;
}

Error changeMode(const std::string &Path, StringRef From, StringRef To) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status, /*follow=*/false) ||
      is_symlink_file(Status) || printMode(Status.permissions()) != From)
    return Error::success();
  return checked(::chmod(Path.c_str(), parseMode(To).value_or(0)));
}

Error stage(const PlannedWrite &Write, const JournalStep &Step, bool Durable) {
  switch (Write.Is) {
  case PlannedWrite::Folder:
    if (Error Failure = checked(::mkdir(Step.New.c_str(), 0700)))
      return Failure;
    return setAccess(Step.New, Write.Rights);
  case PlannedWrite::Link:
    return checked(::symlink(Write.Content.c_str(), Step.New.c_str()));
  case PlannedWrite::Copy:
    if (std::error_code Problem = sys::fs::copy_file(Write.Content, Step.New))
      return errorCodeToError(Problem);
    return holds(Step.New, Write.Hash) ? setAccess(Step.New, Write.Rights)
                                       : changedMeanwhile();
  case PlannedWrite::File:
    if (Error Failure = createFile(Step.New, Write.Content, Write.Rights,
                                   Durable || !Write.Replaces.empty()))
      return Failure;
    // Only a privileged user can keep another's ownership.
    if (struct stat Old; ::stat(Step.Path.c_str(), &Old) == 0)
      std::ignore = ::chown(Step.New.c_str(), Old.st_uid,
                            Write.Rights.Group ? gid_t(-1) : Old.st_gid);
    return Error::success();
  case PlannedWrite::Mode:
    if (Write.Rights.Group)
      std::ignore = ::chown(Step.Path.c_str(), -1, *Write.Rights.Group);
    break;
  case PlannedWrite::Removal:
    break;
  }
  return Error::success();
}

bool isInstalled(const JournalStep &Step) {
  if (Step.Is == JournalStep::Remove)
    return isPresent(Step.Old);
  return Step.Is == JournalStep::Put && !isPresent(Step.New) &&
         isPresent(Step.Before.empty() ? sys::path::parent_path(Step.Old)
                                       : StringRef(Step.Old));
}

/// What is replaced is checked again once it is safe in the staging folder.
Error install(const JournalStep &Step) {
  const char *Path = Step.Path.c_str(), *Old = Step.Old.c_str();
  if (Step.Is == JournalStep::ChangeMode)
    return changeMode(Step.Path, Step.Before, Step.After);
  if (Step.Before.empty())
    return moveTo(Step.New, Step.Path);
  auto IsAsPlanned = [&](const std::string &At) {
    return holds(At, Step.Before) &&
           (Step.Before != FolderHash || listFolder(At).empty());
  };
  if (!IsAsPlanned(Step.Path) ||
      (Step.Is == JournalStep::Put && !isPresent(Step.New)))
    return changedMeanwhile();
  if (Step.Is == JournalStep::Remove) {
    if (Error Failure = checked(::rename(Path, Old)))
      return Failure;
    return IsAsPlanned(Step.Old) ? Error::success() : changedMeanwhile();
  }
  ::unlink(Old);
  // Some file systems have no hard links.
  if (::link(Path, Old) != 0) {
    if (std::error_code Problem = sys::fs::copy_file(Step.Path, Step.Old))
      return errorCodeToError(Problem);
    if (auto Mode = sys::fs::getPermissions(Step.Path))
      ::chmod(Old, *Mode);
  }
  if (!IsAsPlanned(Step.Old))
    return changedMeanwhile();
  return checked(::rename(Step.New.c_str(), Path));
}

/// A file that has been edited since stays. The old one becomes its conflict
/// file, if the manifest is about to describe that one again.
Error undo(const JournalStep &Step) {
  if (Step.Is == JournalStep::ChangeMode)
    return changeMode(Step.Path, Step.After, Step.Before);
  if (!isInstalled(Step))
    return Error::success();
  bool IsUntouched = holds(Step.Path, Step.After);
  if (Step.Before.empty())
    return IsUntouched &&
                   (Step.After != FolderHash || listFolder(Step.Path).empty())
               ? checked(::rename(Step.Path.c_str(), Step.New.c_str()))
               : Error::success();
  if (IsUntouched || !isPresent(Step.Path))
    return checked(::rename(Step.Old.c_str(), Step.Path.c_str()));
  if (Step.Before == FolderHash ||
      (Step.Is == JournalStep::Put && !Step.IsRecorded))
    return Error::success();
  return moveTo(Step.Old, Step.Path + ConflictSuffix.str());
}

/// Stops at a step whose folder has become a link that leads outside.
template <typename Steps>
Error forEachStep(const std::string &Folder, Steps &&All,
                  function_ref<Error(const JournalStep &)> Act) {
  for (const JournalStep &Step : All)
    if (Error Failure = staysBelow(Folder, Step.Path)
                            ? Act(Step)
                            : createStringError("it is outside the output"))
      return createFileError(Step.Path, std::move(Failure));
  return Error::success();
}

Error enterPhase(const std::string &Folder, StringRef From, StringRef To) {
  std::string Path = journalPath(Folder, From);
  std::error_code Problem = sys::fs::rename(Path, journalPath(Folder, To));
  return Problem ? createFileError(Path, Problem) : Error::success();
}

Error installAll(const std::string &Folder, const Journal &Log) {
  if (Error Failure =
          forEachStep(Folder, Log.Steps, [](const JournalStep &Step) {
            return isInstalled(Step) ? Error::success() : install(Step);
          }))
    return Failure;
  return enterPhase(Folder, Installing, Committed);
}

Error undoAll(const std::string &Folder, const Journal &Log) {
  if (Error Failure = forEachStep(Folder, reverse(Log.Steps), undo))
    return Failure;
  return enterPhase(Folder, Installing, Staging);
}

void cleanUp(const std::string &Folder) {
  for (StringRef Phase : {Staging, Committed}) {
    std::string Path = journalPath(Folder, Phase);
    std::optional<std::string> Text = readIfPresent(Path);
    if (!Text)
      continue;
    for (const std::string &Each : parseJournal(Folder, *Text).Scratch)
      if (::unlink(Each.c_str()) != 0)
        removeFolder(Each);
    ::unlink(Path.c_str());
  }
  ::rmdir(joinPath(Folder, StateFolder).c_str());
}

Error stageAll(const std::string &Folder, ArrayRef<PlannedWrite> Writes,
               Journal &Log) {
  std::string Text = printJournal(
      Folder, utohexstr(std::random_device()(), /*LowerCase=*/true), Writes);
  std::string Path = journalPath(Folder, Staging);
  if (Error Failure = makeFoldersFor(Path))
    return Failure;
  if (Error Failure = createFile(Path, Text, defaultAccess(), /*Durable=*/true))
    return createFileError(Path, std::move(Failure));
  Log = parseJournal(Folder, Text);
  if (Log.Steps.size() != Writes.size())
    return createFileError(Folder, changedMeanwhile());
  for (const std::string &Each : Log.Scratch) {
    Error Failure = checked(::mkdir(Each.c_str(), 0700));
    // What a kill leaves here must not reach a commit.
    if (!Failure)
      Failure = createFile(Each + "/.gitignore", "*\n", {0600}, false);
    if (Failure)
      return createFileError(sys::path::parent_path(Each), std::move(Failure));
  }
  // Only what takes the place of something must outlive a power cut.
  bool Removes = any_of(Writes, [](const PlannedWrite &Write) {
    return Write.Is == PlannedWrite::Removal && Write.Of != PlannedWrite::State;
  });
  for (auto [Write, Step] : zip(Writes, Log.Steps))
    if (Error Failure = stage(Write, Step, Removes))
      return createFileError(Step.Path, std::move(Failure));
  return enterPhase(Folder, Staging, Installing);
}

} // namespace

Error runTransaction(const std::string &Folder, ArrayRef<PlannedWrite> Writes) {
  if (Writes.empty())
    return Error::success();
  Journal Log;
  Error Failure = stageAll(Folder, Writes, Log);
  if (!Failure)
    Failure = installAll(Folder, Log);
  if (hasOpenTransaction(Folder))
    if (Error Stuck = undoAll(Folder, Log))
      return joinErrors(std::move(Failure), std::move(Stuck));
  cleanUp(Folder);
  if (!Failure)
    return Error::success();
  return createStringError(toString(std::move(Failure)) +
                           "; no file was changed");
}

bool hasOpenTransaction(const std::string &Folder) {
  return isPresent(journalPath(Folder, Installing));
}

Error recoverTransaction(const std::string &Folder) {
  if (!staysBelow(Folder, journalPath(Folder, Installing)))
    return createFileError(joinPath(Folder, StateFolder),
                           createStringError("it is a link; move it away"));
  if (hasOpenTransaction(Folder)) {
    auto Text = readBytes(journalPath(Folder, Installing));
    if (!Text)
      return Text.takeError();
    Journal Log = parseJournal(Folder, (*Text)->getBuffer());
    bool IsEdited = any_of(Log.Steps, [](const JournalStep &Step) {
      return Step.Is == JournalStep::Put && isInstalled(Step) &&
             !holds(Step.Path, Step.After);
    });
    if (!IsEdited || errorToBool(installAll(Folder, Log)))
      if (Error Failure = undoAll(Folder, Log))
        return Failure;
  }
  cleanUp(Folder);
  return Error::success();
}

} // namespace wavelift
