#include "Walk.h"
#include "GitIgnore.h"
#include "Paths.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {
namespace {

class Walker {
public:
  explicit Walker(const ProjectOptions &Options) : Options(Options) {}
  Expected<FoundTree> run();

private:
  Error walk(StringRef Folder, bool IsExcluded, const GitIgnore &Git);

  const ProjectOptions &Options;
  std::string Output;
  FoundTree Tree;
};

/// Whether the folder holds the support files of an earlier port.
bool isGenerated(StringRef Folder) {
  if (sys::path::filename(Folder) != "wavelift")
    return false;
  auto IsThere = [&](StringRef Name) {
    return sys::fs::exists(Folder + "/" + Name);
  };
  return IsThere("cuda_to_hip.h") || IsThere(("../" + StateFolder).str()) ||
         any_of(supportHeaders(),
                [&](const EmbeddedFile &Each) { return IsThere(Each.Name); });
}

Error Walker::walk(StringRef Folder, bool IsExcluded, const GitIgnore &Git) {
  std::error_code Problem;
  for (sys::fs::directory_iterator It(Folder, Problem, false), End;
       !Problem && It != End; It.increment(Problem)) {
    const std::string &Path = It->path();
    StringRef Name = sys::path::filename(Path);
    if (Name == ".git" || Name == ".hg" || Name == ".svn" ||
        Name == StateFolder || Path == Output)
      continue;
    if (Options.HonoursGitignore &&
        Git.ignores(Path, It->type() == sys::fs::file_type::directory_file)) {
      Tree.Ignored.push_back(Path);
      continue;
    }
    FoundEntry Entry{.Path = Path,
                     .IsExcluded = IsExcluded || Tree.matchesExclude(Path)};
    switch (It->type()) {
    case sys::fs::file_type::regular_file:
      break;
    case sys::fs::file_type::symlink_file:
      Entry.Is = TreeEntry::Link;
      break;
    case sys::fs::file_type::directory_file:
      Entry.Is = TreeEntry::Folder;
      if (Error Failure = walk(Path, Entry.IsExcluded || isGenerated(Path),
                               Git.enter(Path)))
        return Failure;
      break;
    default:
      continue;
    }
    Tree.Entries.push_back(std::move(Entry));
  }
  return Problem ? createFileError(Folder, Problem) : Error::success();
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

  std::vector<std::string> Folders;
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
    if (IsFolder)
      Folders.push_back(Path);
    else
      Tree.Entries.push_back({.Path = Path, .IsNamed = true});
  }
  auto IsWithinExcluded = [&](StringRef Path) {
    for (; Path.size() > Tree.Root.size(); Path = sys::path::parent_path(Path))
      if (Tree.matchesExclude(Path) || isGenerated(Path))
        return true;
    return false;
  };
  for (FoundEntry &Named : Tree.Entries)
    Named.IsExcluded = IsWithinExcluded(Named.Path);
  for (const std::string &Folder : Folders)
    if (Error Failure = walk(Folder, IsWithinExcluded(Folder),
                             GitIgnore::at(Folder, Tree.Root)))
      return Failure;

  std::ranges::stable_sort(Tree.Entries, {}, &FoundEntry::Path);
  auto Repeats = std::ranges::unique(Tree.Entries, {}, &FoundEntry::Path);
  Tree.Entries.erase(Repeats.begin(), Repeats.end());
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

bool FoundTree::isIgnored(StringRef Path) const {
  return any_of(Ignored, [&](StringRef Each) { return isUnder(Path, Each); });
}

Expected<FoundTree> walkPaths(const ProjectOptions &Options) {
  return Walker(Options).run();
}

} // namespace wavelift
