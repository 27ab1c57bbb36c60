// Folders come before what they hold, and removals last, so that a renamed file
// has its new name before it loses the old one. Only what stands in the way of
// a file or folder is removed first.

#include "Layout.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

bool OnDisk::isFolder() const { return Hash == FolderHash; }

std::string Layout::absolute(StringRef Path) const {
  return joinPath(Folder, Path);
}

void Layout::refuse(StringRef Path, const Twine &Why) {
  if (Problem.empty())
    Problem = ("'" + absolute(Path) + "': " + Why).str();
}

const OnDisk &Layout::look(StringRef Path) {
  if (auto Known = Seen.find(Path); Known != Seen.end())
    return Known->second;
  OnDisk Found;
  if (StringRef Parent = sys::path::parent_path(Path);
      Parent.empty() || look(Parent).isFolder()) {
    std::string Failure =
        toString(hashOnDisk(absolute(Path)).moveInto(Found.Hash));
    if (Problem.empty())
      Problem = Failure;
    if (Found && !isHashOfLink(Found.Hash))
      Found.Rights =
          expectedToOptional(accessOf(absolute(Path))).value_or(Access());
  }
  return Seen[Path] = std::move(Found);
}

void Layout::release(StringRef Path, PlannedWrite::Role Of) {
  if (look(Path))
    Released.emplace(Path, Of);
}

void Layout::addParents(const PlannedWrite &Write) {
  for (StringRef Path = sys::path::parent_path(Write.Path);
       !Path.empty() && !Wanted.contains(Path);
       Path = sys::path::parent_path(Path)) {
    Access Rights = defaultAccess();
    Rights.Mode |= (Rights.Mode & 0444) >> 2;
    Wanted[Path.str()] = {.Is = PlannedWrite::Folder,
                          .Path = Path.str(),
                          .Hash = FolderHash.str(),
                          .Rights = look(Path).isFolder() ? look(Path).Rights
                                                          : Rights,
                          .Of = Write.Of};
  }
}

void Layout::put(PlannedWrite Write) {
  addParents(Write);
  PlannedWrite &Slot = Wanted[Write.Path];
  if (!Slot.Path.empty() && Slot.Hash != Write.Hash)
    refuse(Write.Path, "two files of the project would have this name");
  Slot = std::move(Write);
}

void Layout::carry(StringRef From, StringRef To, Access Rights,
                   PlannedWrite::Role Of) {
  const OnDisk &Found = look(From);
  if (!Found)
    return;
  PlannedWrite Write{PlannedWrite::Copy, To.str(), absolute(From), Found.Hash};
  if (isHashOfLink(Found.Hash)) {
    Write.Is = PlannedWrite::Link;
    Write.Content = expectedToOptional(readLink(absolute(From))).value_or("");
  }
  Write.Rights = Rights;
  Write.Of = Of;
  release(From, Of);
  put(std::move(Write));
}

bool Layout::holdsOnlyReleased(StringRef Path, bool TakesAnyFolder) {
  return all_of(listFolder(absolute(Path)), [&](StringRef Each) {
    StringRef Child = relativeTo(Each, Folder);
    bool IsReleased = Released.contains(Child) && !Wanted.contains(Child);
    if (sys::fs::is_symlink_file(Each) || !sys::fs::is_directory(Each))
      return IsReleased;
    return (IsReleased || TakesAnyFolder) &&
           holdsOnlyReleased(Child, TakesAnyFolder);
  });
}

/// With all that it holds.
void Layout::remove(const std::string &Path,
                    std::vector<PlannedWrite> &Writes) {
  if (!Removed.insert(Path).second)
    return;
  if (look(Path).isFolder())
    for (const std::string &Child : listFolder(absolute(Path)))
      remove(relativeTo(Child, Folder).str(), Writes);
  auto Known = Released.find(Path);
  Writes.push_back(
      {.Is = PlannedWrite::Removal,
       .Path = Path,
       .Replaces = look(Path).Hash,
       .Of = Known == Released.end() ? PlannedWrite::Recorded : Known->second});
}

void Layout::place(PlannedWrite Write, std::vector<PlannedWrite> &Writes) {
  const OnDisk &Now = look(Write.Path);
  bool IsFolder = Write.Is == PlannedWrite::Folder;
  // The journal is there before anything else.
  if (Write.Path == StateFolder && !Now)
    return;
  if (Now.Hash == Write.Hash && !Forced.contains(Write.Path)) {
    if (Write.Is != PlannedWrite::Link && Now.Rights.Mode != Write.Rights.Mode)
      Writes.push_back({.Is = PlannedWrite::Mode,
                        .Path = Write.Path,
                        .Rights = Write.Rights,
                        .Of = Write.Of});
    return;
  }
  if (Now.isFolder() && !holdsOnlyReleased(Write.Path, /*TakesAnyFolder=*/true))
    return refuse(Write.Path, "the port needs a file here, and this folder "
                              "holds files of yours; move them away");
  if (Now && !Now.isFolder() && !Released.contains(Write.Path))
    return refuse(Write.Path,
                  IsFolder ? "the port needs a folder here; move this away"
                           : "wavelift did not write this file, and will not "
                             "overwrite it; move it away, or port into another "
                             "folder");
  if (Now && (IsFolder || Now.isFolder()))
    remove(Write.Path, Writes);
  else
    Write.Replaces = Now.Hash;
  Writes.push_back(std::move(Write));
}

Expected<std::vector<PlannedWrite>> Layout::finish() {
  std::vector<PlannedWrite> Writes;
  for (auto &[Path, Write] : Wanted)
    place(std::move(Write), Writes);
  for (const std::string &Path : make_first_range(Released))
    if (!Wanted.contains(Path) &&
        (!look(Path).isFolder() ||
         holdsOnlyReleased(Path, /*TakesAnyFolder=*/false)))
      remove(Path, Writes);
  if (!Problem.empty())
    return createStringError(Problem);
  return Writes;
}

} // namespace wavelift
