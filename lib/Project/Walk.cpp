#include "Walk.h"
#include "FileKinds.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Git.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;

namespace wavelift {
namespace {

class Walker {
public:
  explicit Walker(const ProjectOptions &Options) : Options(Options) {}
  Expected<FoundTree> run();

private:
  void askGit(const std::string &Folder);
  bool isExcluded(StringRef Path) const;
  bool add(FoundEntry Entry);
  Error walk(const std::string &Folder, bool IsExcluded);
  void addMirrored(ArrayRef<std::string> Folders);
  void noteOmissions();

  const ProjectOptions &Options;
  std::string Output;
  StringSet<> Ignored;
  FoundTree Tree;
};

/// Whether it is among the support files of an earlier port.
bool isGenerated(StringRef Path, StringRef Root) {
  std::optional<FileRole> Role = roleOf(Path);
  if (Role == FileRole::DeviceSource || Role == FileRole::HostSource)
    return false;
  while (Path.size() > Root.size() &&
         sys::path::filename(Path) != GeneratedFolder)
    Path = sys::path::parent_path(Path);
  auto IsThere = [&](StringRef Name) {
    return sys::fs::exists(Path + "/" + Name);
  };
  return Path.size() > Root.size() &&
         (IsThere(sys::path::filename(AliasHeader)) || IsThere("Hip.cmake") ||
          IsThere("hip.mk") ||
          any_of(supportHeaders(),
                 [&](const EmbeddedFile &Each) { return IsThere(Each.Name); }));
}

bool isBookkeeping(StringRef Name) {
  return Name == ".git" || Name == ".hg" || Name == ".svn" ||
         Name == StateFolder || Name.starts_with(StagingPrefix) ||
         Name.ends_with(ConflictSuffix);
}

std::optional<TreeEntry::Kind> kindOf(sys::fs::file_type Type) {
  if (Type == sys::fs::file_type::regular_file)
    return TreeEntry::File;
  if (Type == sys::fs::file_type::symlink_file)
    return TreeEntry::Link;
  if (Type == sys::fs::file_type::directory_file)
    return TreeEntry::Folder;
  return std::nullopt;
}

/// For what is not walked. A folder that is too large to search may have some.
bool mayHoldCuda(const std::string &Top) {
  constexpr size_t MostSearched = 10'000;
  std::vector<std::string> Paths = {Top};
  for (size_t Next = 0; Next < Paths.size(); ++Next) {
    std::string Path = Paths[Next];
    StringRef Name = sys::path::filename(Path);
    std::optional<FileRole> Role = roleOf(Path);
    if (Paths.size() > MostSearched || Role == FileRole::DeviceSource ||
        (Role && Role != FileRole::BuildFile &&
         mentionsCuda(readIfPresent(Path).value_or(""))))
      return true;
    // CMake keeps its tests of the compilers there.
    if (!isBookkeeping(Name) && Name != "CMakeFiles" &&
        !sys::fs::is_symlink_file(Path))
      append_range(Paths, listFolder(Path));
  }
  return false;
}

void Walker::askGit(const std::string &Folder) {
  if (!Options.HonoursGitignore)
    return;
  GitStanding Standing = GitStanding::Outside;
  std::vector<std::string> Paths;
  Error Failure = gitStandingOf(Folder).moveInto(Standing);
  if (!Failure && Standing == GitStanding::Inside)
    Failure = listIgnored(Folder).moveInto(Paths);
  if (Failure)
    Tree.Omissions.push_back(
        {Folder, Level::Remark,
         "git cannot say what it ignores here, so every file is taken: " +
             toString(std::move(Failure))});
  Ignored.insert_range(Paths);
}

bool Walker::isExcluded(StringRef Path) const {
  for (; Path.size() > Tree.Root.size(); Path = sys::path::parent_path(Path))
    if (Tree.matchesExclude(Path))
      return true;
  return false;
}

/// False if it is left out.
bool Walker::add(FoundEntry Entry) {
  int Needed = Entry.Is == TreeEntry::Folder ? R_OK | X_OK : R_OK;
  if (Entry.IsExcluded && Entry.Is != TreeEntry::Link &&
      ::access(Entry.Path.c_str(), Needed) != 0 && errno == EACCES) {
    if (Options.TellsOfExcluded)
      Tree.Omissions.push_back({Entry.Path, Level::Remark,
                                "this cannot be read, so it is left out"});
    Tree.Unreadable.push_back(std::move(Entry.Path));
    return false;
  }
  Entry.IsExcluded |= isGenerated(Entry.Path, Tree.Root);
  Tree.Entries.push_back(std::move(Entry));
  return true;
}

Error Walker::walk(const std::string &Folder, bool IsExcluded) {
  std::error_code Problem;
  for (sys::fs::directory_iterator It(Folder, Problem, false), End;
       !Problem && It != End; It.increment(Problem)) {
    const std::string &Path = It->path();
    std::optional<TreeEntry::Kind> Kind = kindOf(It->type());
    if (!Kind || isBookkeeping(sys::path::filename(Path)))
      continue;
    if (Path == Output) {
      if (!isPresent(Path + "/" + StateFolder) && mayHoldCuda(Path))
        Tree.Omissions.push_back(
            {Path, Level::Error,
             "this folder is the output, so the sources in it are not ported"});
      continue;
    }
    if (Ignored.contains(Path)) {
      Tree.Ignored.push_back(Path);
      continue;
    }
    bool Excludes = IsExcluded || Tree.matchesExclude(Path);
    if (!add({*Kind, Path, Excludes}) || Kind != TreeEntry::Folder)
      continue;
    if (isPresent(Path + "/.git"))
      askGit(Path);
    if (Error Failure = walk(Path, Excludes))
      return Failure;
  }
  return Problem ? createFileError(Folder, Problem) : Error::success();
}

/// Within the \p Folders that were walked, the walk decides.
void Walker::addMirrored(ArrayRef<std::string> Folders) {
  for (const std::string &Path : Options.Mirrored)
    if (std::optional<TreeEntry::Kind> Kind =
            kindOf(sys::fs::get_file_type(Path, /*Follow=*/false));
        Kind && !isUnder(Path, Output) && none_of(Folders, [&](StringRef Each) {
          return isUnder(Path, Each) && Path != Each;
        }))
      add({*Kind, Path, isExcluded(Path), /*IsNamed=*/true});
}

void Walker::noteOmissions() {
  sort(Tree.Ignored);
  for (const std::string &Path : Tree.Ignored)
    if (!Tree.find(Path) && !isExcluded(Path) && mayHoldCuda(Path))
      Tree.Omissions.push_back(
          {Path, Level::Remark,
           "git ignores this, so it is left out; to have it ported, name it or "
           "pass --no-gitignore"});
  for (const FoundEntry &Each : Tree.Entries) {
    if (Each.Is != TreeEntry::Link || Each.IsExcluded ||
        !sys::fs::is_directory(Each.Path))
      continue;
    std::string Target = realPath(Each.Path);
    bool IsWalked = Tree.find(Target) || Target == Output ||
                    any_of(Options.Paths, [&](const std::string &Given) {
                      return realPath(Given) == Target;
                    });
    if (!IsWalked && mayHoldCuda(Target))
      Tree.Omissions.push_back(
          {Each.Path, Level::Error,
           "this link leads to a folder outside the given paths, whose sources "
           "are not ported; add that folder to the paths, or exclude the "
           "link"});
  }
  std::ranges::stable_sort(Tree.Omissions, {}, &Omission::Path);
}

Expected<FoundTree> Walker::run() {
  for (StringRef Text : Options.Excludes) {
    Text = Text.rtrim('/');
    bool HasFolder = Text.contains('/');
    Text.consume_front("./");
    Expected<GlobPattern> Glob = GlobPattern::create(Text);
    if (!Glob)
      return createStringError("cannot exclude '" + Text +
                               "': " + toString(Glob.takeError()));
    Tree.Excludes.emplace_back(std::move(*Glob), HasFolder);
  }
  if (!Options.OutputFolder.empty())
    Output = realPath(Options.OutputFolder);
  if (!Options.Root.empty())
    Tree.Root = realPath(Options.Root);

  std::vector<std::string> Folders, Files;
  for (const std::string &Given : Options.Paths) {
    std::string Path = realPath(Given);
    sys::fs::file_status Status;
    std::error_code Problem = sys::fs::status(Given, Status);
    if (Options.Overlays.contains(Path) || Options.Overlays.contains(Given))
      Status.type(sys::fs::file_type::regular_file);
    else if (Problem)
      return createFileError(Given, Problem);
    bool IsFolder = is_directory(Status);
    if (!IsFolder && !is_regular_file(Status))
      return createStringError("'" + Given +
                               "' is neither a file nor a folder");
    StringRef Holder = IsFolder ? Path : sys::path::parent_path(Path);
    Tree.Root = Tree.Root.empty() ? Holder : commonFolder(Tree.Root, Holder);
    (IsFolder ? Folders : Files).push_back(Path);
  }
  for (const std::string &Path : Files) {
    add({TreeEntry::File, Path, isExcluded(Path), /*IsNamed=*/true});
    if (Options.TellsOfExcluded && isExcluded(Path))
      Tree.Omissions.push_back(
          {Path, Level::Remark, "this file is excluded, so it is not ported"});
  }
  for (const std::string &Folder : Folders) {
    if (Folder != Tree.Root &&
        !add({TreeEntry::Folder, Folder, isExcluded(Folder)}))
      continue;
    askGit(Folder);
    if (Error Failure = walk(Folder, isExcluded(Folder)))
      return Failure;
  }
  addMirrored(Folders);
  Tree.completeEntries();
  noteOmissions();
  return std::move(Tree);
}

} // namespace

bool FoundTree::matchesExclude(StringRef Path) const {
  return any_of(Excludes, [&](const auto &Exclude) {
    const auto &[Glob, HasFolder] = Exclude;
    return (isUnder(Path, Root) && Glob.match(relativeTo(Path, Root))) ||
           Glob.match(HasFolder ? Path : sys::path::filename(Path));
  });
}

bool FoundTree::isExcluded(StringRef Path) const {
  for (; !Path.empty() && !isUnder(Root, Path);
       Path = sys::path::parent_path(Path))
    if (matchesExclude(Path))
      return true;
  return false;
}

void FoundTree::completeEntries() {
  StringSet<> Folders;
  for (const FoundEntry &Each : Entries)
    for (StringRef Path = sys::path::parent_path(Each.Path);
         Path.size() > Root.size() && Folders.insert(Path).second;)
      Path = sys::path::parent_path(Path);
  for (StringRef Path : Folders.keys())
    Entries.push_back({TreeEntry::Folder, Path.str()});
  std::ranges::stable_sort(Entries, {}, &FoundEntry::Path);
  auto Repeats = std::ranges::unique(Entries, {}, &FoundEntry::Path);
  Entries.erase(Repeats.begin(), Repeats.end());
}

const FoundEntry *FoundTree::find(StringRef Path) const {
  auto It = partition_point(
      Entries, [&](const FoundEntry &Each) { return Each.Path < Path; });
  return It != Entries.end() && It->Path == Path ? &*It : nullptr;
}

bool FoundTree::isIgnored(StringRef Path) const {
  return any_of(Ignored, [&](StringRef Each) { return isUnder(Path, Each); });
}

Expected<FoundTree> walkPaths(const ProjectOptions &Options) {
  return Walker(Options).run();
}

} // namespace wavelift
