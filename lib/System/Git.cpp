#include "wavelift/System/Git.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "wavelift/System/Process.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace wavelift {

using Words = std::vector<std::string>;

/// Status 1 is an answer: "none" or "no".
static Expected<ProgramOutput> runGit(StringRef Folder, const Words &Arguments,
                                      StringRef Input = "") {
  // In a hook, these variables describe the hook's repository and folder.
  Words Line = {"env"};
  for (StringRef Name : {"DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR",
                         "PREFIX", "LITERAL_PATHSPECS", "GLOB_PATHSPECS",
                         "NOGLOB_PATHSPECS", "ICASE_PATHSPECS"})
    Line.push_back(("--unset=GIT_" + Name).str());
  // A repository from a stranger may name any program as its monitor.
  append_values(Line, "LC_ALL=C", "git", "-C", Folder.str(), "-c",
                "core.fsmonitor=false");
  append_range(Line, Arguments);
  Expected<ProgramOutput> Git = ask(Line, Input);
  if (Git && Git->Status > 1)
    return createStringError(StringRef(Git->Errors).split('\n').first);
  return Git;
}

static Expected<Words> listWithGit(StringRef Folder, const Words &Arguments,
                                   StringRef Input = "") {
  Expected<ProgramOutput> Git = runGit(Folder, Arguments, Input);
  if (!Git)
    return Git.takeError();
  Words Paths;
  for (StringRef Name : split(Git->Output, '\0'))
    if (!Name.empty())
      Paths.push_back(joinPath(Folder, Name));
  return Paths;
}

std::optional<std::string> headOf(StringRef Folder) {
  if (!isPresent(Folder + "/.git"))
    return std::nullopt;
  auto Git = expectedToOptional(
      runGit(Folder, {"rev-parse", "-q", "--verify", "HEAD"}));
  return Git && Git->Status == 0 ? std::optional(Git->Output) : std::nullopt;
}

Error borrowHistory(StringRef From, StringRef To) {
  if (Error Problem =
          runGit("/",
                 {"clone", "--quiet", "--shared", "--no-checkout",
                  "--template=", "--origin=origin", "--", From.str(), To.str()})
              .takeError())
    return Problem;
  return runGit(To, {"remote", "remove", "origin"}).takeError();
}

bool hasAbove(StringRef Path, StringRef Name) {
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    if (isPresent(Path + "/" + Name))
      return true;
  return false;
}

Expected<GitStanding> gitStandingOf(StringRef Folder) {
  if (!hasAbove(Folder, ".git"))
    return GitStanding::Outside;
  Expected<ProgramOutput> Git = runGit(Folder, {"check-ignore", "-q", "."});
  if (Git)
    return Git->Status == 0 && !isPresent(Folder + "/.git")
               ? GitStanding::Ignored
               : GitStanding::Inside;
  std::string Problem = toString(Git.takeError());
  if (StringRef(Problem).contains("not a git repository"))
    return GitStanding::Outside;
  return createStringError(Problem);
}

Expected<Words> listIgnored(StringRef Folder) {
  Expected<Words> Listed =
      listWithGit(Folder, {"ls-files", "-z", "--others", "--ignored",
                           "--exclude-standard", "--directory"});
  if (!Listed)
    return Listed;
  // Git also lists a folder that only happens to hold nothing else.
  Words Paths;
  for (auto [Index, Path] : enumerate(*Listed))
    if (Path != Folder &&
        (Index + 1 == Listed->size() || !isUnder((*Listed)[Index + 1], Path)))
      Paths.push_back(Path);
  return Paths;
}

/// With its index, check-ignore takes time for each pair of a path and a
/// tracked file, so the tracked ones are taken out afterwards.
static Error addIgnored(StringRef Top, const Words &Options,
                        ArrayRef<StringRef> Paths, StringSet<> &Ignored) {
  std::string Input;
  for (StringRef Path : Paths)
    Input += "./" + relativeTo(Path, Top).str() + '\0';
  Words Check = Options, List = Options, Matched, Tracked;
  append_values(Check, "check-ignore", "--no-index", "--stdin", "-z");
  append_values(List, "ls-files", "-z");
  if (Error Failure = listWithGit(Top, Check, Input).moveInto(Matched))
    return Failure;
  if (!Matched.empty())
    if (Error Failure = listWithGit(Top, List).moveInto(Tracked))
      return Failure;
  Ignored.insert_range(Matched);
  for (const std::string &Path : Tracked)
    Ignored.erase(Path);
  return Error::success();
}

/// Lends the folder an empty repository.
static Error addIgnoredWithoutRepository(StringRef Folder,
                                         ArrayRef<StringRef> Paths,
                                         StringSet<> &Ignored) {
  Expected<std::string> Empty = makeTemporaryFolder("wavelift-git");
  if (!Empty)
    return Empty.takeError();
  scope_exit CleanUp([&] { removeFolder(*Empty); });
  for (StringRef Name : {"/objects", "/refs"})
    if (std::error_code Problem = sys::fs::create_directory(*Empty + Name))
      return createFileError(*Empty, Problem);
  if (Error Failure = writeFile(*Empty + "/HEAD", "ref: refs/heads/main\n"))
    return Failure;
  return addIgnored(Folder, {"--git-dir=" + *Empty, "--work-tree=."}, Paths,
                    Ignored);
}

Expected<StringSet<>> findIgnored(StringRef Folder, GitStanding Standing,
                                  ArrayRef<std::string> Paths) {
  // A repository further down answers for its own files.
  std::map<StringRef, std::vector<StringRef>> ByTop;
  for (const std::string &Path : Paths) {
    StringRef Top = sys::path::parent_path(Path);
    while (Top.size() > Folder.size() && !isPresent(Top + "/.git"))
      Top = sys::path::parent_path(Top);
    ByTop[Top].push_back(Path);
  }
  StringSet<> Ignored;
  for (const auto &[Top, Below] : ByTop) {
    Expected<GitStanding> Own = Top == Folder ? Standing : gitStandingOf(Top);
    if (!Own)
      return Own.takeError();
    if (Error Failure = *Own == GitStanding::Inside
                            ? addIgnored(Top, {}, Below, Ignored)
                            : addIgnoredWithoutRepository(Top, Below, Ignored))
      return Failure;
  }
  return Ignored;
}

} // namespace wavelift
