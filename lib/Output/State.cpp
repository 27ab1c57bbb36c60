#include "State.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

Expected<State> State::read(const std::string &Folder, std::string Place) {
  State Read;
  Read.Folder = Folder;
  Read.Place = std::move(Place);
  if (Error Failure = readManifest(joinPath(Folder, Read.Place + "/manifest"))
                          .moveInto(Read.Last))
    return Failure;
  return Read;
}

void State::adopt(StringRef Name, std::string Path) {
  AdoptedText = readIfPresent(joinPath(Folder, Path));
  if (!AdoptedText)
    return;
  AdoptedPath = std::move(Path);
  Last.Files[Name.str()] = {hashOf(*AdoptedText)};
}

std::optional<std::string> State::base(StringRef Hash) const {
  std::optional<std::string> Text =
      readIfPresent(joinPath(Folder, Place + "/base/" + Hash.str()));
  if (!Text)
    Text = AdoptedText;
  return Text && hashOf(*Text) == Hash ? Text : std::nullopt;
}

/// The mark is an empty folder, because git carries those to no clone.
std::string State::markOf(const FileRecord &Conflicted) const {
  return Place + "/shown/" + hashOf(Conflicted.Hash + Conflicted.Ancestor);
}

bool State::hasShown(const FileRecord &Conflicted) const {
  return isPresent(joinPath(Folder, markOf(Conflicted)));
}

void State::releaseAll(const std::string &Below, Layout &Files) const {
  Files.release(Below, PlannedWrite::State);
  for (const std::string &Path : listFolder(Files.absolute(Below)))
    Files.release(relativeTo(Path, Folder), PlannedWrite::State);
}

void State::updateBases(ArrayRef<BaseText> Bases, Layout &Files) const {
  // Equal files share a base, which is as private as the most private of them.
  std::map<StringRef, BaseText> ByHash;
  for (const BaseText &Each : Bases) {
    BaseText &All = ByHash.try_emplace(Each.Hash, Each).first->second;
    All.Text = All.Text ? All.Text : Each.Text;
    All.Limit = All.Limit & Each.Limit;
    All.Is = std::max(All.Is, Each.Is);
  }
  releaseAll(Place + "/base", Files);
  for (const auto &[Hash, Base] : ByHash) {
    std::string Path = Place + "/base/" + Hash.str();
    std::optional<StringRef> Text = Base.Text;
    if (!Text && AdoptedText && hashOf(*AdoptedText) == Hash)
      Text = *AdoptedText;
    if (const OnDisk &Now = Files.look(Path);
        Now.Hash == Hash && Base.Is != BaseText::Ignored)
      Files.carry(Path, Path, Now.Rights & Base.Limit, PlannedWrite::State);
    else if (Text && Base.Is == BaseText::Public)
      Files.put({.Path = Path,
                 .Content = Text->str(),
                 .Hash = Hash.str(),
                 .Rights = defaultAccess() & Base.Limit,
                 .Of = PlannedWrite::State});
  }
}

void State::update(const Manifest &Next, ArrayRef<BaseText> Bases,
                   ArrayRef<std::string> OpenConflicts, Layout &Files) const {
  updateBases(Bases, Files);
  releaseAll(Place + "/shown", Files);
  for (const auto &[Path, Each] : Next.Files)
    if (Each.hasConflict() &&
        (hasShown(Each) || is_contained(OpenConflicts, Path)))
      Files.put({.Is = PlannedWrite::Folder,
                 .Path = markOf(Each),
                 .Hash = FolderHash.str(),
                 .Rights = {0755},
                 .Of = PlannedWrite::State});
  if (AdoptedText) {
    Files.release(AdoptedPath, PlannedWrite::State);
    Files.release(sys::path::parent_path(AdoptedPath), PlannedWrite::State);
  }
  if (Next == Last && !AdoptedText)
    return;
  std::string Path = Place + "/manifest", Text = printManifest(Next);
  const OnDisk &Now = Files.look(Path);
  Files.release(Path, PlannedWrite::State);
  Files.put({.Path = Path,
             .Content = Text,
             .Hash = hashOf(Text),
             .Rights = Now ? Now.Rights : defaultAccess(),
             .Of = PlannedWrite::State});
}

} // namespace wavelift
