// Compares three versions of each file: the last port, which the manifest
// records; what is in the output now; and the new port.

#include "Disk.h"
#include "FileKinds.h"
#include "Manifest.h"
#include "Merge.h"
#include "Paths.h"
#include "wavelift/Core/Edits.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Project/Output.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace wavelift {

std::string portedBytes(const Port &Result, FileId Id) {
  const SourceFile &File = (*Result.Sources)[Id];
  return encodeText(applyEdits(File, Result.Applied.Edits), File.encoding());
}

namespace {

constexpr StringLiteral ConflictSuffix = ".wavelift-conflict";
/// Larger files are copied, and get no merge base.
constexpr uint64_t MostMergedBytes = 1 << 20;

/// Makes the includes and the build's lists follow .cu files to their new name.
std::string withHipSuffixes(StringRef Text, bool IsBuildFile) {
  std::string Result;
  for (size_t At = 0; (At = Text.find(".cu")) != StringRef::npos;
       Text = Text.drop_front(At + 3)) {
    Result += Text.take_front(At);
    StringRef Line = StringRef(Result).substr(Result.rfind('\n') + 1).ltrim();
    bool IsInclude =
        Line.consume_front("#") && Line.ltrim().starts_with("include");
    bool EndsName = At + 3 == Text.size() || !isAlnum(Text[At + 3]);
    Result += EndsName && (IsBuildFile || IsInclude) ? ".hip" : ".cu";
  }
  return Result += Text;
}

class Planner {
public:
  Planner(const Port &Result, const OutputOptions &Options)
      : Result(Result), Options(Options), InPlace(Options.Folder.empty()) {
    Plan.Folder = InPlace ? Result.Root : realPath(Options.Folder);
  }
  Expected<OutputPlan> run();

private:
  std::string target(StringRef Path) const {
    return joinPath(Plan.Folder, Path);
  }
  Error refuse(StringRef Path, const Twine &Why) const {
    return createFileError(target(Path), createStringError(Why));
  }
  Expected<PlannedWrite> describe(const TreeEntry &Entry) const;
  Error editInPlace(const TreeEntry &Entry);
  Error addFolders(StringRef Path);
  Error merge(PlannedWrite New, const std::string &BaseHash);
  Error update(PlannedWrite New, bool IsGenerated);
  Error removeStale();
  Error recordState();

  const Port &Result;
  const OutputOptions &Options;
  bool InPlace;
  OutputPlan Plan;
  Manifest Last, Next;
  /// The merge bases of the new port, by their hashes.
  std::map<std::string, std::string> Bases;
  StringSet<> Folders;
};

/// The mirror of an entry.
Expected<PlannedWrite> Planner::describe(const TreeEntry &Entry) const {
  std::string From = joinPath(Result.Root, Entry.Path);
  PlannedWrite New{.Path = Entry.Path};
  if (Entry.Is == TreeEntry::Link) {
    New.Is = PlannedWrite::Link;
    if (Error Failure = readLink(From).moveInto(New.Content))
      return Failure;
    // An absolute link into the project must lead to the ported file.
    if (isUnder(New.Content, Result.Root))
      New.Content = std::filesystem::path(New.Content)
                        .lexically_relative(sys::path::parent_path(From).str());
    return New;
  }
  sys::fs::file_status Status;
  if (std::error_code Problem = sys::fs::status(From, Status))
    return createFileError(From, Problem);
  New.Permissions = Status.permissions();
  if (Entry.Source != NoFile) {
    New.Content = portedBytes(Result, Entry.Source);
  } else if (Status.getSize() > MostMergedBytes) {
    New.Is = PlannedWrite::Copy;
    New.Content = From;
  } else {
    auto Bytes = readBytes(From);
    if (!Bytes)
      return Bytes.takeError();
    New.Content = (*Bytes)->getBuffer();
  }
  if (Options.RenamesToHip && Entry.Source != NoFile) {
    New.Content =
        withHipSuffixes(New.Content, roleOf(Entry.Path) == FileRole::BuildFile);
    if (New.Path.ends_with(".cu"))
      New.Path.replace(New.Path.size() - 2, 2, "hip");
  }
  return New;
}

Error Planner::editInPlace(const TreeEntry &Entry) {
  if (Entry.Source == NoFile)
    return Error::success();
  Expected<PlannedWrite> New = describe(Entry);
  if (!New)
    return New.takeError();
  const SourceFile &Source = (*Result.Sources)[Entry.Source];
  std::string AsRead = hashOf(encodeText(Source.text(), Source.encoding()));
  if (New->Path == Entry.Path && hashOf(New->Content) == AsRead)
    return Error::success();
  if (!(New->Permissions & sys::fs::all_write))
    return refuse(Entry.Path, "it is read-only, so nothing was ported");
  if (New->Path == Entry.Path)
    New->Replaces = AsRead;
  else
    Plan.Writes.push_back({PlannedWrite::Removal, Entry.Path, "", AsRead});
  Plan.Writes.push_back(std::move(*New));
  return Error::success();
}

/// Plans a folder and those above it.
Error Planner::addFolders(StringRef Path) {
  if (Path.empty() || !Folders.insert(Path).second)
    return Error::success();
  if (Error Failure = addFolders(sys::path::parent_path(Path)))
    return Failure;
  sys::fs::file_status Status;
  if (sys::fs::status(target(Path), Status, /*follow=*/false)) {
    // Its owner must be able to fill it.
    auto Mirrored = sys::fs::getPermissions(joinPath(Result.Root, Path));
    Plan.Writes.push_back({.Is = PlannedWrite::Folder,
                           .Path = Path.str(),
                           .Permissions = Mirrored ? *Mirrored | 0700U : 0755U,
                           .IsState = Path.starts_with(".wavelift-state")});
  } else if (!is_directory(Status)) {
    return refuse(Path, "the port needs a folder here; move this away");
  }
  return Error::success();
}

Error Planner::merge(PlannedWrite New, const std::string &BaseHash) {
  std::string BasePath = target((BasePrefix + BaseHash).str());
  bool IsText = New.Is == PlannedWrite::File && sys::fs::exists(BasePath) &&
                sys::fs::is_regular_file(target(New.Path)) &&
                !StringRef(New.Replaces).starts_with("link");
  if (IsText) {
    auto Base = readBytes(BasePath), Edited = readBytes(target(New.Path));
    if (!Base || !Edited)
      return joinErrors(Base.takeError(), Edited.takeError());
    auto Decode = [](StringRef Bytes) {
      return decodeText(Bytes).value_or(DecodedText{Bytes.str()});
    };
    DecodedText Mine = Decode((*Edited)->getBuffer());
    MergedText Merged = mergeTexts(Decode((*Base)->getBuffer()).Text, Mine.Text,
                                   Decode(New.Content).Text);
    New.Content = encodeText(Merged.Text, Mine.Stored);
    if (!Merged.HasConflicts) {
      if (hashOf(New.Content) == New.Replaces)
        return Error::success();
      Plan.Merged.push_back(New.Path);
      Plan.Writes.push_back(std::move(New));
      return Error::success();
    }
  }
  // The user may be at work on an earlier conflict, which then stays the open
  // one.
  if (is_contained(Plan.Conflicts, New.Path)) {
    Next[New.Path] = BaseHash;
    return Error::success();
  }
  Plan.Conflicts.push_back(New.Path);
  New.Path += ConflictSuffix;
  New.Replaces.clear();
  Plan.Writes.push_back(std::move(New));
  return Error::success();
}

Error Planner::update(PlannedWrite New, bool IsGenerated) {
  if (Error Failure = addFolders(sys::path::parent_path(New.Path)))
    return Failure;
  std::string Path = target(New.Path), Hash;
  if (Error Failure = hashOnDisk(Path).moveInto(New.Replaces))
    return Failure;
  auto Recorded = Last.find(New.Path);
  // A list of what part of a project uses must not replace that of the whole.
  bool Accumulates =
      IsGenerated && !New.Replaces.empty() &&
      StringRef(New.Content).take_front(200).contains("Generated by") &&
      (!Result.CoversRoot || (InPlace && Recorded == Last.end()));
  if (Accumulates) {
    auto Old = readBytes(Path);
    if (!Old)
      return Old.takeError();
    if ((*Old)->getBuffer().split('\n').first ==
        StringRef(New.Content).split('\n').first) {
      New.Content = uniteTexts((*Old)->getBuffer(), New.Content);
      if (hashOf(New.Content) != New.Replaces)
        Plan.Writes.push_back(std::move(New));
      return Error::success();
    }
  }

  if (New.Is != PlannedWrite::Copy)
    Hash = (New.Is == PlannedWrite::Link ? hashOfLink : hashOf)(New.Content);
  else if (Error Failure = hashOnDisk(New.Content).moveInto(Hash))
    return Failure;
  if (InPlace && Recorded == Last.end() && New.Replaces == Hash)
    return Error::success();
  Next[New.Path] = Hash;
  if (New.Is == PlannedWrite::File && decodeText(New.Content))
    Bases[Hash] = New.Content;
  if (Recorded != Last.end() && sys::fs::exists(Path + ConflictSuffix))
    Plan.Conflicts.push_back(New.Path);

  if (New.Replaces == Hash)
    return Error::success();
  if (New.Replaces.empty() ||
      (Recorded != Last.end() && Recorded->second == New.Replaces)) {
    Plan.Writes.push_back(std::move(New));
    return Error::success();
  }
  if (Recorded == Last.end())
    return refuse(New.Path, "wavelift did not write this file, and will not "
                            "overwrite it; move it away, or port into another "
                            "folder");
  if (Recorded->second == Hash)
    return Error::success();
  return merge(std::move(New), Recorded->second);
}

/// What upstream has deleted goes, unless it was edited by hand.
Error Planner::removeStale() {
  for (const auto &[Path, Hash] : Last) {
    if (Next.contains(Path))
      continue;
    if (InPlace || !Result.CoversRoot) {
      Next[Path] = Hash;
      continue;
    }
    if (!staysBelow(Plan.Folder, Path))
      continue;
    Expected<std::string> Now = hashOnDisk(target(Path));
    if (!Now)
      return Now.takeError();
    if (*Now == Hash)
      Plan.Writes.push_back({PlannedWrite::Removal, Path, "", Hash});
  }
  return Error::success();
}

Error Planner::recordState() {
  if (Next == Last)
    return Error::success();
  if (Error Failure = addFolders(BasePrefix.drop_back()))
    return Failure;
  auto Add = [&](PlannedWrite::Kind Is, const Twine &Path,
                 std::string Content) {
    PlannedWrite Write{.Is = Is,
                       .Path = Path.str(),
                       .Content = std::move(Content),
                       .IsState = true};
    Write.Replaces =
        expectedToOptional(hashOnDisk(target(Write.Path))).value_or("");
    bool IsDone = Write.Replaces ==
                  (Is == PlannedWrite::Removal ? "" : hashOf(Write.Content));
    if (!IsDone)
      Plan.Writes.push_back(std::move(Write));
  };
  StringSet<> Kept;
  Kept.insert_range(make_second_range(Next));
  for (auto &[Hash, Text] : Bases)
    if (Kept.contains(Hash))
      Add(PlannedWrite::File, BasePrefix + Hash, std::move(Text));
  for (const std::string &Hash : make_second_range(Last))
    if (Kept.insert(Hash).second)
      Add(PlannedWrite::Removal, BasePrefix + Hash, "");
  Add(PlannedWrite::File, ManifestPath, printManifest(Next));
  return Error::success();
}

Expected<OutputPlan> Planner::run() {
  if (!InPlace && Plan.Folder == Result.Root)
    return refuse("", "the output is the project's own folder; use --in-place");
  if (sys::fs::exists(Plan.Folder) && !sys::fs::is_directory(Plan.Folder))
    return refuse("", "the output must be a folder");
  if (Error Failure = readManifest(Plan.Folder).moveInto(Last))
    return Failure;

  StringSet<> Generated;
  for (const GeneratedFile &File : Result.Applied.Files) {
    Generated.insert(File.Path);
    PlannedWrite New{.Path = File.Path,
                     .Content = File.Text,
                     .Permissions =
                         File.Text.starts_with("#!") ? 0755U : 0644U};
    if (Error Failure = update(std::move(New), /*IsGenerated=*/true))
      return Failure;
  }
  auto Mirror = [&](const TreeEntry &Entry) -> Error {
    if (Entry.Is == TreeEntry::Folder)
      return addFolders(Entry.Path);
    Expected<PlannedWrite> New = describe(Entry);
    return New ? update(std::move(*New), false) : New.takeError();
  };
  for (const TreeEntry &Entry : Result.Tree)
    if (!Generated.contains(Entry.Path))
      if (Error Failure = InPlace ? editInPlace(Entry) : Mirror(Entry))
        return Failure;
  if (Error Failure = removeStale())
    return Failure;
  if (Error Failure = recordState())
    return Failure;
  return std::move(Plan);
}

} // namespace

Expected<OutputPlan> planOutput(const Port &Result,
                                const OutputOptions &Options) {
  return Planner(Result, Options).run();
}

} // namespace wavelift
