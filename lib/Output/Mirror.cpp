// Plans a port into a folder of its own.

#include "Describe.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/Output/OutputFolder.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

/// What a path of the output mirrors; empty if that is not there.
static std::string upstreamOf(StringRef Root, StringRef Path) {
  std::string Source = joinPath(Root, Path);
  if (!isPresent(Source) && Source.ends_with(".hip"))
    Source.replace(Source.size() - 3, 3, "cu");
  bool IsReachedDirectly = realPath(sys::path::parent_path(Source)) ==
                           sys::path::parent_path(Source);
  return isPresent(Source) && IsReachedDirectly ? Source : "";
}

static std::vector<StringRef> mirroredPaths(const Manifest &Last) {
  std::vector<StringRef> Paths;
  for (const std::string &Path : make_first_range(Last.Files))
    if (!isUnder(Path, GeneratedFolder))
      Paths.push_back(Path);
  return Paths;
}

/// The manifest names no root, so that a port is the same wherever it is made.
/// The root is the folder in which most of its files are found.
Expected<MirrorScope> findMirrorScope(const OutputFolder &Output,
                                      ArrayRef<std::string> Paths) {
  Expected<State> Stored = State::read(Output.path(), StateFolder.str());
  if (!Stored)
    return Stored.takeError();
  std::vector<StringRef> Recorded = mirroredPaths(Stored->manifest());
  std::string Common = commonParent(Paths);
  MirrorScope Best{Common};
  for (StringRef Root = Common; !Root.empty() && Root != Output.path() &&
                                Best.Mirrored.size() < Recorded.size();
       Root = sys::path::parent_path(Root)) {
    MirrorScope Scope{Root.str()};
    for (StringRef Path : Recorded)
      if (std::string Source = upstreamOf(Root, Path); !Source.empty())
        Scope.Mirrored.push_back(std::move(Source));
    // A README or a Makefile further up proves nothing by itself.
    bool IsLikely =
        Root == Common || 2 * Scope.Mirrored.size() > Recorded.size() ||
        isPresent(Root + "/.wavelift") ||
        any_of(Scope.Mirrored,
               [&](StringRef Source) { return isUnder(Source, Common); });
    if (IsLikely && Scope.Mirrored.size() > Best.Mirrored.size())
      Best = std::move(Scope);
  }
  return Best;
}

static Error checkPlace(const Port &Result, StringRef Folder,
                        ArrayRef<WantedFile> Wanted) {
  if (Folder == Result.Root)
    return createFileError(
        Folder, createStringError(
                    "the output is the project's own folder; use --in-place"));
  if (!isUnder(Result.Root, Folder))
    return Error::success();
  for (const WantedFile &Each : Wanted)
    if (std::string Path = joinPath(Folder, Each.Write.Path);
        isUnder(Path, Result.Root))
      return createFileError(
          Path, createStringError("the port would write among its own sources; "
                                  "choose another folder"));
  return Error::success();
}

Expected<OutputPlan> planMirror(const Port &Result,
                                const OutputFolder &Output) {
  const std::string &Folder = Output.path();
  Expected<State> Stored = State::read(Folder, StateFolder.str());
  if (!Stored)
    return Stored.takeError();
  auto IsAmong = [](ArrayRef<std::string> Folders, StringRef Path) {
    return any_of(Folders, [&](StringRef Each) {
      return Each.empty() || isUnder(Path, Each);
    });
  };

  // A file that is missing outside the given paths was deleted upstream, unless
  // it came from another root.
  std::vector<StringRef> Recorded = mirroredPaths(Stored->manifest());
  auto IsMissing = [&](StringRef Path) {
    return upstreamOf(Result.Root, Path).empty();
  };
  bool IsOneRoot =
      !Stored->manifest().MayMixRoots && !all_of(Recorded, IsMissing);
  auto IsSourceGone = [&](StringRef Path) {
    bool IsInput = isUnder(Result.Root, Folder) &&
                   isUnder(joinPath(Folder, Path), Result.Root);
    return !IsInput && !IsAmong(Result.Unreadable, Path) &&
           (IsAmong(Result.Scope, Path) || IsOneRoot || !IsMissing(Path));
  };
  bool IsPartial = any_of(Recorded, [&](StringRef Path) {
    return !IsAmong(Result.Unreadable, Path) && !IsSourceGone(Path);
  });

  std::vector<WantedFile> Wanted;
  StringSet<> Generated;
  for (const GeneratedFile &File : Result.Applied.Files) {
    Generated.insert(File.Path);
    Wanted.push_back(describeGenerated(
        File, *Stored, readIfPresent(joinPath(Folder, File.Path)), IsPartial));
  }
  // Those who cannot get into the project must not read its mirror.
  Access Limit = entryLimit(Result.Root, Folder),
         Own = entryLimit(Folder, Result.Root);
  if (!(Own.Mode & ~Limit.Mode) &&
      (!(Own.Mode & 0070) || Own.Group == Limit.Group))
    Limit = Access();
  for (const TreeEntry &Entry : Result.Tree) {
    if (Generated.contains(Entry.Path))
      continue;
    if (Error Failure =
            describeEntry(Result, Entry).moveInto(Wanted.emplace_back()))
      return Failure;
    Wanted.back().Write.Rights = Wanted.back().Write.Rights & Limit;
  }
  if (Error Failure = checkPlace(Result, Folder, Wanted))
    return Failure;
  return reconcile(Wanted, *Stored, Layout(Folder),
                   {.Root = Result.Root,
                    .IsGone =
                        [&](StringRef Path) {
                          return isUnder(Path, GeneratedFolder)
                                     ? !IsPartial
                                     : IsSourceGone(Path);
                        },
                    .IsDryRun = !Output.isWritable(),
                    .MayMixRoots = IsPartial});
}

} // namespace wavelift
