// Compares three versions of each file: the last port, which the manifest
// records; what is in the output now; and the new port.
//
//   last   now     new     outcome
//   A      A       B       B is written
//   A      edited  A       it stays
//   A      edited  B       the two changes are merged, or clash
//   A      A       gone    it is removed
//   A      edited  gone    it follows a rename, or stays and is reported
//
// After a clash the manifest has B, since that is what the user is asked to
// work into the file. Until that is done, the file and its record do not
// change. So if upstream moves on to C meanwhile, the step from B to C is
// merged afterwards.

#include "Reconcile.h"
#include "Merge.h"
#include "Renames.h"
#include "Secrecy.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

std::string freeBackupName(Layout &Files, const std::string &Name,
                           StringRef Hash) {
  std::string Free = Name;
  for (unsigned Number = 1; Files.look(Free) && Files.look(Free).Hash != Hash;
       ++Number)
    Free = Name + "." + std::to_string(Number);
  return Free;
}

namespace {

constexpr StringLiteral SecretConflict =
    "The hand edits in this file clash with its new port. Git may be told to "
    "ignore it,\nso its text is not repeated here. To get the new port, move "
    "the file away, delete\nthis note and port again. To keep the file as it "
    "is, only delete this note.\n";

/// The bits that upstream has changed follow, and the others stay. Nobody may
/// read the result who may not read the source.
Access followMode(std::optional<unsigned> Last, const OnDisk &Now, Access New) {
  if (!Now || isHashOfLink(Now.Hash))
    return New;
  unsigned Mode = Now.Rights.Mode;
  unsigned Changed = Last                      ? *Last ^ New.Mode
                     : New.Mode & ~Mode & 0100 ? 0111
                                               : 0;
  Mode = (Mode & ~Changed) | (New.Mode & Changed);
  for (unsigned Class : {0070, 0007})
    if (!(New.Mode & Class & 0044))
      Mode &= New.Mode | ~Class;
  return {Mode, New.Group ? New.Group : Now.Rights.Group};
}

class Reconciler {
public:
  Reconciler(ArrayRef<WantedFile> Port, const State &Stored, Layout Files,
             const ReconcileOptions &Options)
      : Stored(Stored), Last(Stored.manifest()), Files(std::move(Files)),
        Options(Options) {
    for (const WantedFile &Each : Port)
      Wanted.emplace(Each.Write.Path, &Each);
  }
  Expected<OutputPlan> run();

private:
  const WantedFile *wantedFile(StringRef Path) const;
  bool isGone(StringRef Path) const;
  bool isEdited(StringRef Path);
  std::optional<std::string> textAt(StringRef Path);
  void findMoves();
  void findSecrecy();
  void retire(const std::string &Path, const FileRecord &Old);
  void followFolder(const PlannedWrite &New);
  void add(PlannedWrite New);
  bool isOpen(const std::string &Path, const FileRecord &Old);
  void merge(const std::string &From, const std::string &BaseHash,
             PlannedWrite New);
  void follow(const std::string &From, const FileRecord &Old, PlannedWrite New);
  std::vector<BaseText> neededBases();

  const State &Stored;
  const Manifest &Last;
  Layout Files;
  const ReconcileOptions &Options;
  std::map<StringRef, const WantedFile *> Wanted;
  /// Between the old and the new paths of the edited files that were renamed.
  std::map<std::string, std::string> MovedTo, MovedFrom;
  StringMap<BaseText::Secrecy> Secrecy;
  Manifest Next;
  OutputPlan Plan;
};

/// Null for a folder.
const WantedFile *Reconciler::wantedFile(StringRef Path) const {
  auto Found = Wanted.find(Path);
  return Found == Wanted.end() ||
                 Found->second->Write.Is == PlannedWrite::Folder
             ? nullptr
             : Found->second;
}

bool Reconciler::isGone(StringRef Path) const {
  return Wanted.contains(Path) || (Options.IsGone && Options.IsGone(Path));
}

bool Reconciler::isEdited(StringRef Path) {
  const OnDisk &Now = Files.look(Path);
  const FileRecord *Old = Last.find(Path);
  return Now && !Now.isFolder() &&
         (!Old || Now.Hash != Old->Hash ||
          Files.look(Path.str() + ConflictSuffix.str()));
}

std::optional<std::string> Reconciler::textAt(StringRef Path) {
  const OnDisk &Now = Files.look(Path);
  return Now && !isHashOfLink(Now.Hash) ? readIfPresent(Files.absolute(Path))
                                        : std::nullopt;
}

void Reconciler::findMoves() {
  std::vector<FileVersion> Old, New;
  for (const auto &[Path, Record] : Last.Files) {
    const WantedFile *Port = wantedFile(Path);
    if (Record.Hash != FolderHash &&
        (Port ? Port->Write.Hash != Record.Hash : isGone(Path)))
      Old.push_back({Path, Record.Hash, "", isEdited(Path)});
  }
  if (none_of(Old, std::mem_fn(&FileVersion::IsEdited)))
    return;
  for (FileVersion &Each : Old)
    Each.Text = Stored.base(Each.Hash).value_or("");
  for (const auto &[Path, Port] : Wanted)
    if (const FileRecord *Record = Last.find(Path);
        wantedFile(Path) && (!Record || Record->Hash != Port->Write.Hash))
      New.push_back(
          {Path.str(), Port->Write.Hash,
           Port->Write.Is == PlannedWrite::File ? Port->Write.Content : ""});
  MovedTo = findRenames(Old, New);
  // No file may move onto hand edits that stay.
  while (std::erase_if(MovedTo, [&](const auto &Move) {
    return isEdited(Move.second) && !MovedTo.contains(Move.second);
  }))
    ;
  for (const auto &[From, To] : MovedTo) {
    MovedFrom[To] = From;
    Files.release(From);
    Files.release(To);
    Plan.Moved.emplace_back(From, To);
  }
}

void Reconciler::findSecrecy() {
  std::map<StringRef, std::string> Sources;
  for (const auto &[Path, Record] : Last.Files)
    if (!Wanted.contains(Path) && Record.Hash != FolderHash &&
        !Options.Root.empty() && !isUnder(Path, GeneratedFolder))
      Sources[Path] = joinPath(Options.Root, Path);
  for (const auto &[Path, Port] : Wanted)
    if (wantedFile(Path) && !Port->Source.empty())
      Sources[Path] = Port->Source;
  if (Options.Root.empty() || Options.IsDryRun) {
    for (StringRef Path : make_first_range(Wanted))
      Secrecy[Path] = BaseText::Unknown;
    return;
  }
  std::vector<Lineage> All;
  All.reserve(Sources.size());
  for (const auto &[Path, Source] : Sources)
    All.push_back({Source, Files.absolute(Path)});
  for (auto [Path, Answer] :
       zip(make_first_range(Sources),
           findSecrets(All, Options.Root, Files.absolute(""),
                       Files.absolute(Stored.place() + "/manifest"))))
    Secrecy[Path] = Answer;
}

/// For a record that the new port has nothing of the same kind for.
void Reconciler::retire(const std::string &Path, const FileRecord &Old) {
  if (!isGone(Path)) {
    Next.Files[Path] = Old;
    if (Old.Hash != FolderHash && isOpen(Path, Old))
      Plan.Conflicts.push_back(Path);
    return;
  }
  if (Old.Hash != FolderHash && !MovedTo.contains(Path) && isEdited(Path)) {
    Next.Files[Path] = Old;
    Plan.Orphans.push_back(Path);
    return;
  }
  if (Old.Hash != FolderHash || Files.look(Path).isFolder())
    Files.release(Path);
  for (StringRef Above = sys::path::parent_path(Path);
       !Above.empty() && isGone(Above) && Files.look(Above).isFolder();
       Above = sys::path::parent_path(Above))
    Files.release(Above);
}

void Reconciler::followFolder(const PlannedWrite &New) {
  PlannedWrite Folder = New;
  FileRecord Record{New.Hash, New.Rights.Mode};
  if (const OnDisk &Now = Files.look(New.Path); Now.isFolder()) {
    const FileRecord *Old = Last.find(New.Path);
    std::optional<unsigned> Before =
        Old && Old->Hash == FolderHash ? Old->Mode : std::nullopt;
    Folder.Rights = followMode(Before, Now, New.Rights);
    if (Before && Folder.Rights.Mode == Now.Rights.Mode)
      Record.Mode = Before;
  }
  Next.Files.try_emplace(New.Path, Record);
  Files.put(std::move(Folder));
}

/// For a file with no record.
void Reconciler::add(PlannedWrite New) {
  Next.Files[New.Path] = {New.Hash, New.Rights.Mode};
  const OnDisk &Now = Files.look(New.Path);
  if (Now && !Now.isFolder() && !MovedTo.contains(New.Path)) {
    New.Rights = followMode(std::nullopt, Now, New.Rights);
    if (Options.MakesBackups && Now.Hash != New.Hash &&
        Now.Hash != hashOf("")) {
      std::string Backup = freeBackupName(Files, New.Path + ".orig", Now.Hash);
      Files.carry(New.Path, Backup, Now.Rights, PlannedWrite::Source);
      Plan.Backups.emplace_back(New.Path, Backup);
    }
    if (Options.MakesBackups)
      Files.release(New.Path);
  }
  Files.put(std::move(New));
}

/// Whether someone may be at work on a conflict in the file.
bool Reconciler::isOpen(const std::string &Path, const FileRecord &Old) {
  return Files.look(Path + ConflictSuffix.str()) ||
         (Files.look(Path).Hash != Old.Hash &&
          hasConflictMarkers(textAt(Path).value_or("")));
}

void Reconciler::merge(const std::string &From, const std::string &BaseHash,
                       PlannedWrite New) {
  const OnDisk &Now = Files.look(From);
  std::optional<MergedText> Both;
  if (std::optional<std::string> Base = Stored.base(BaseHash))
    if (std::optional<std::string> Mine = textAt(From);
        Mine && New.Is == PlannedWrite::File)
      Both = mergeFiles(*Base, *Mine, New.Content);
  if (Both) {
    New.Content = std::move(Both->Text);
    New.Hash = hashOf(New.Content);
  }
  if (Both && !Both->HasConflicts) {
    if (New.Hash != Now.Hash)
      Plan.Merged.push_back(New.Path);
    return Files.put(std::move(New));
  }
  Plan.Conflicts.push_back(New.Path);
  Next.Files[New.Path].Ancestor = BaseHash;
  Files.carry(From, New.Path, New.Rights);
  if (!Both && Secrecy.lookup(New.Path) != BaseText::Public)
    New = {.Path = New.Path,
           .Content = SecretConflict.str(),
           .Hash = hashOf(SecretConflict)};
  New.Path += ConflictSuffix;
  Files.put(std::move(New));
}

/// \p From is where the file has been so far.
void Reconciler::follow(const std::string &From, const FileRecord &Old,
                        PlannedWrite New) {
  const OnDisk &Now = Files.look(From);
  FileRecord &Record = Next.Files[New.Path] = {New.Hash, New.Rights.Mode};
  New.Rights = followMode(Old.Mode, Now, New.Rights);
  // Checkouts differ in their umask, which is no reason for a new manifest.
  if (Old.Mode && Old.Hash == New.Hash && New.Rights.Mode == Now.Rights.Mode &&
      !((*Old.Mode ^ *Record.Mode) & 0100))
    Record.Mode = Old.Mode;
  Files.release(From);

  if (isOpen(From, Old)) {
    std::string Shown = From + ConflictSuffix.str();
    Record.Hash = Old.Hash;
    Record.Ancestor = Old.Ancestor;
    if (!Old.hasConflict() && Files.look(Shown))
      Record.Ancestor = "unknown";
    Files.carry(From, New.Path, New.Rights);
    Files.carry(Shown, New.Path + ConflictSuffix.str(),
                Files.look(Shown).Rights & New.Rights);
    return Plan.Conflicts.push_back(New.Path);
  }
  if (!Now || Now.Hash == Old.Hash || Now.Hash == New.Hash)
    return Files.put(std::move(New));
  // Deleting the conflict file resolves a conflict. But a clone may never have
  // had that file, and then gets the conflict again.
  bool IsUnresolved =
      Old.hasConflict() && (Options.IsDryRun || !Stored.hasShown(Old));
  std::string BaseHash = IsUnresolved ? Old.Ancestor : Old.Hash;
  if (BaseHash != New.Hash)
    return merge(From, BaseHash, std::move(New));
  Files.carry(From, New.Path, New.Rights);
}

std::vector<BaseText> Reconciler::neededBases() {
  std::vector<BaseText> Bases;
  std::string Folder = Files.absolute("");
  for (const auto &[Path, Record] : Next.Files) {
    if (Record.Hash == FolderHash)
      continue;
    const WantedFile *Port = wantedFile(Path);
    BaseText Base{.Hash = Record.Hash, .Is = Secrecy.lookup(Path)};
    if (!Port || !Port->Source.empty())
      Base.Limit = limitForCopy(Port ? Port->Source : Files.absolute(Path),
                                Folder + "/" + Stored.place());
    if (Record.hasConflict())
      Bases.push_back({Record.Ancestor, {}, Base.Limit, Base.Is});
    if (Port && Port->Write.Is == PlannedWrite::File &&
        Port->Write.Hash == Record.Hash && decodeText(Port->Write.Content))
      Base.Text = Port->Write.Content;
    Bases.push_back(std::move(Base));
  }
  return Bases;
}

Expected<OutputPlan> Reconciler::run() {
  findMoves();
  findSecrecy();
  for (const auto &[Path, Old] : Last.Files)
    if (Old.Hash == FolderHash ? !Wanted.contains(Path) : !wantedFile(Path))
      retire(Path, Old);
  for (const auto &[Path, Port] : Wanted) {
    auto Moved = MovedFrom.find(Path.str());
    std::string From = Moved == MovedFrom.end() ? Path.str() : Moved->second;
    const FileRecord *Old = Last.find(From);
    if (Port->Write.Is == PlannedWrite::Folder)
      followFolder(Port->Write);
    else if (!Old || Old->Hash == FolderHash || Files.look(From).isFolder() ||
             (From == Path && MovedTo.contains(From)))
      add(Port->Write);
    else
      follow(From, *Old, Port->Write);
    if (Options.Touches && !is_contained(Plan.Conflicts, Path))
      Files.force(Path);
  }
  Next.MayMixRoots = Options.MayMixRoots;
  Stored.update(Next, neededBases(), Plan.Conflicts, Files);
  Plan.Folder = Files.absolute("");
  if (Error Failure = Files.finish().moveInto(Plan.Writes))
    return Failure;
  return std::move(Plan);
}

} // namespace

Expected<OutputPlan> reconcile(ArrayRef<WantedFile> Wanted, const State &Stored,
                               Layout Files, const ReconcileOptions &Options) {
  StringMap<StringRef> Hashes;
  for (const WantedFile &Each : Wanted)
    if (Hashes.try_emplace(Each.Write.Path, Each.Write.Hash).first->second !=
        Each.Write.Hash)
      return createFileError(
          Files.absolute(Each.Write.Path),
          createStringError("two files of the project would have this name"));
  return Reconciler(Wanted, Stored, std::move(Files), Options).run();
}

} // namespace wavelift
