// Each output has a state of its own, in .wavelift-state/single/NAME beside it.
// So it does not get in the way of a mirror in the same folder.

#include "wavelift/Output/LooseFiles.h"
#include "Reconcile.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/Output/OutputFolder.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

Error checkIsNoInput(StringRef Path, const SourceSet &Inputs) {
  if (!Inputs.find(realPath(Path)))
    return Error::success();
  return createStringError(
      "'" + Path +
      "' is one of the sources, and is not "
      "overwritten; choose another name, or port in place");
}

static WantedFile describe(const LooseFile &File, StringRef Name,
                           StringRef Folder) {
  WantedFile New{{.Path = Name.str(),
                  .Content = File.Bytes,
                  .Hash = hashOf(File.Bytes),
                  .Rights = defaultAccess()}};
  if (!File.Source.empty()) {
    New.Source = realPath(File.Source);
    New.Write.Rights = New.Write.Rights & limitForCopy(New.Source, Folder);
  }
  return New;
}

static Expected<OutputPlan> write(OutputFolder &Output, const State &Stored,
                                  ArrayRef<WantedFile> Files, StringRef Root) {
  Expected<OutputPlan> Plan = reconcile(Files, Stored, Layout(Output.path()),
                                        {.Root = Root.str(),
                                         .MakesBackups = true,
                                         .Touches = Output.isWritable(),
                                         .IsDryRun = !Output.isWritable()});
  if (Plan && Output.isWritable())
    if (Error Failure = Output.write(*Plan))
      return Failure;
  return Plan;
}

static std::string stateOf(StringRef Name) {
  return (StateFolder + "/single/" + Name).str();
}

Expected<OutputPlan> writeLooseFile(const LooseFile &File, bool DryRun) {
  if (isStream(File.Path)) {
    if (Error Failure =
            DryRun ? Error::success() : writeFile(File.Path, File.Bytes))
      return Failure;
    return OutputPlan();
  }
  std::string Path = realPath(File.Path);
  if (sys::fs::is_directory(Path))
    return createFileError(File.Path,
                           make_error_code(std::errc::is_a_directory));
  StringRef Folder = sys::path::parent_path(Path),
            Name = sys::path::filename(Path);
  Expected<OutputFolder> Output = DryRun ? OutputFolder::openToRead(Folder)
                                         : OutputFolder::openToWrite(Folder);
  if (!Output)
    return Output.takeError();
  Expected<State> Stored = State::read(Output->path(), stateOf(Name));
  if (!Stored)
    return Stored.takeError();
  Stored->adopt(Name, (StateFolder + "/files/" + Name).str());
  WantedFile New = describe(File, Name, Folder);
  return write(*Output, *Stored, New,
               New.Source.empty() ? Folder
                                  : sys::path::parent_path(New.Source));
}

Expected<OutputPlan> writeBuildStep(StringRef Folder, StringRef StepName,
                                    ArrayRef<LooseFile> Files) {
  Expected<OutputFolder> Output = OutputFolder::openToWrite(Folder);
  if (!Output)
    return Output.takeError();
  Expected<State> Stored = State::read(Output->path(), stateOf(StepName));
  if (!Stored)
    return Stored.takeError();
  std::vector<WantedFile> Wanted;
  for (const LooseFile &Each : Files)
    Wanted.push_back(describe(Each, Each.Path, Folder));
  return write(*Output, *Stored, Wanted, /*Root=*/"");
}

Error replaceSource(StringRef Given, StringRef Original, StringRef Ported,
                    StringRef BackupSuffix) {
  std::string Path = realPath(Given), Name = sys::path::filename(Path).str();
  Expected<OutputFolder> Output =
      OutputFolder::openToWrite(sys::path::parent_path(Path));
  if (!Output)
    return Output.takeError();
  Layout Files(Output->path());
  const OnDisk &Now = Files.look(Name);
  if (Now.Hash != hashOf(Original))
    return createStringError("'" + Given +
                             "' changed while it was being ported");
  if (std::string Backup = Name + BackupSuffix.str();
      !BackupSuffix.empty() && (Ported != Original || !Files.look(Backup)))
    Files.carry(Name, freeBackupName(Files, Backup, Now.Hash), Now.Rights,
                PlannedWrite::Source);
  Files.release(Name, PlannedWrite::Source);
  Files.put({.Path = Name,
             .Content = Ported.str(),
             .Hash = hashOf(Ported),
             .Rights = Now.Rights,
             .Of = PlannedWrite::Source});
  OutputPlan Plan;
  if (Error Failure = Files.finish().moveInto(Plan.Writes))
    return Failure;
  return Output->write(Plan);
}

} // namespace wavelift
