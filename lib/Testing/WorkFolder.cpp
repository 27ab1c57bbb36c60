#include "WorkFolder.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/Project/Project.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Git.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {

static std::string memo(StringRef Folder, StringRef Name) {
  return (Folder + "/.wavelift-test/" + Name).str();
}

static constexpr std::array<StringLiteral, 3> Modules{
    "wavelift/extension.py", "wavelift/Hip.cmake", "wavelift/hip.mk"};

bool isPorted(StringRef Root) {
  return any_of(
      Modules, [&](StringRef Name) { return isPresent(joinPath(Root, Name)); });
}

bool hasMigratedBuild(const Port &Result) {
  return any_of(Result.Applied.Files, [](const GeneratedFile &Each) {
    return is_contained(Modules, Each.Path);
  });
}

Expected<std::string> claimWorkFolder(StringRef Project, StringRef Named) {
  std::string Root = realPath(Project);
  std::string Folder = Named.empty()
                           ? formatv("{0}/tests/{1}", defaultCacheFolder(),
                                     hashOf(Root).substr(0, 16))
                           : Named.str();
  Folder = realPath(Folder);
  if (isUnder(Root, Folder))
    return createStringError("the work folder '" + Folder +
                             "' holds the project itself; name another");
  std::string Owner = memo(Folder, "project");
  if (!listFolder(Folder).empty() && readIfPresent(Owner) != Root)
    return createStringError(
        "'" + Folder +
        "' is neither empty nor this project's work folder; name another");
  if (Error Problem = writeFile(Owner, Root))
    return Problem;
  // Neither git nor a later port is to take it for a part of the project.
  if (Error Problem = writeFile(Folder + "/.gitignore", "*\n"))
    return Problem;
  // What is built there shows the sources.
  if (std::error_code Problem =
          sys::fs::setPermissions(Folder, sys::fs::owner_all))
    return createFileError(Folder, Problem);
  return Folder;
}

Error lendHistory(const TrialRequest &Request, StringRef Project) {
  const std::optional<std::string> Head = headOf(Project);
  const std::string Own = Request.sources() + "/.git";
  if (!Head ||
      (isPresent(Own) && readIfPresent(memo(Request.Folder, "head")) == Head))
    return Error::success();
  const std::string Clone = memo(Request.Folder, "clone");
  removeFolder(Own);
  removeFolder(Clone);
  if (Error Problem = borrowHistory(Project, Clone))
    return Problem;
  if (std::error_code Problem = sys::fs::rename(Clone + "/.git", Own))
    return createFileError(Own, Problem);
  return writeFile(memo(Request.Folder, "head"), *Head);
}

static std::string settingsOf(const TrialRequest &Request) {
  return formatv("{0}\n{1}\n{2}\n", Request.Rocm,
                 joinCommandLine(Request.Archs),
                 joinCommandLine(Request.Variables));
}

bool hasOtherSettings(const TrialRequest &Request) {
  return readIfPresent(memo(Request.Folder, "settings")) != settingsOf(Request);
}

Error keepSettings(const TrialRequest &Request) {
  if (Error Problem = writeFile(memo(Request.Folder, "made"), ""))
    return Problem;
  return writeFile(memo(Request.Folder, "settings"), settingsOf(Request));
}

Error noteChanges(const TrialRequest &Request, const OutputPlan &Plan) {
  auto MayBeIncluded = [](const PlannedWrite &Each) {
    return Each.Of != PlannedWrite::State && isNamedLikeCode(Each.Path) &&
           !is_contained({".cu", ".hip", ".c", ".cc", ".cpp", ".cxx"},
                         sys::path::extension(Each.Path));
  };
  return any_of(Plan.Writes, MayBeIncluded)
             ? writeFile(memo(Request.Folder, "made"), "")
             : Error::success();
}

bool needsFullMake(const TrialRequest &Request) {
  return readIfPresent(memo(Request.Folder, "made")) != "yes";
}

Error noteFullMake(const TrialRequest &Request) {
  return writeFile(memo(Request.Folder, "made"), "yes");
}

std::set<std::string> readCompiled(const TrialRequest &Request) {
  std::string Text =
      readIfPresent(memo(Request.Folder, "compiled")).value_or("");
  std::set<std::string> Sources;
  for (StringRef Path : split(Text, '\0'))
    if (sys::fs::exists(Path))
      Sources.emplace(Path);
  return Sources;
}

Error keepCompiled(const TrialRequest &Request,
                   const std::set<std::string> &Sources) {
  return writeFile(memo(Request.Folder, "compiled"),
                   join(Sources, StringRef("\0", 1)));
}

} // namespace wavelift
