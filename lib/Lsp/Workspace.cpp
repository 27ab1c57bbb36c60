#include "Workspace.h"
#include "wavelift/Core/Positions.h"
#include "wavelift/Project/Settings.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>

using namespace llvm;

namespace wavelift::lsp {

/// Empty unless it names a local file, which need not exist yet.
static std::string resolve(StringRef Uri) {
  std::optional<std::string> Path = pathOfUri(Uri);
  std::error_code Problem;
  return Path ? std::filesystem::weakly_canonical(*Path, Problem).string() : "";
}

const SourceFile *Document::source() const {
  return Analysis ? Analysis->port().Sources->find(Path) : nullptr;
}

void Workspace::addFolder(StringRef Uri) {
  if (std::string Path = resolve(Uri); !Path.empty())
    Folders.insert(Path);
}

void Workspace::removeFolder(StringRef Uri) { Folders.erase(resolve(Uri)); }

void Workspace::open(StringRef Uri, StringRef Text, int64_t Version) {
  std::string Path = resolve(Uri);
  if (Path.empty())
    return;
  Documents.erase(Path);
  Documents.try_emplace(Path, Uri.str(), Path, Text.str(), Version);
  invalidate(Path);
}

void Workspace::close(const Document &Open) {
  std::string Path = Open.Path;
  Documents.erase(Path);
  invalidate(Path);
}

Document *Workspace::find(StringRef Uri) {
  auto Found = Documents.find(resolve(Uri));
  return Found == Documents.end() ? nullptr : &Found->second;
}

const Document *Workspace::findByPath(StringRef Path) const {
  auto Found = Documents.find(Path);
  return Found == Documents.end() ? nullptr : &Found->second;
}

std::string Workspace::uriOf(StringRef Path) const {
  const Document *Open = findByPath(Path);
  return Open ? Open->Uri : uriOfPath(Path);
}

void Workspace::invalidate(StringRef Path) {
  if (!Path.empty())
    LastEdited = Path;
  for (Document &Each : make_second_range(Documents))
    Each.IsStale |=
        Path.empty() || Each.Path == Path ||
        (Each.Analysis && Each.Analysis->port().Sources->find(Path));
}

Document *Workspace::nextStale() {
  Document *Next = nullptr;
  for (Document &Each : make_second_range(Documents))
    if (Each.IsStale && (!Next || Each.Path == LastEdited))
      Next = &Each;
  return Next;
}

Expected<ProjectOptions>
Workspace::optionsFor(const Document &Open,
                      const std::atomic<bool> &Cancelled) const {
  Expected<Settings> Chosen = readNearestConfig(Open.Path);
  if (!Chosen)
    return Chosen.takeError();
  ProjectOptions Options = Chosen->forPaths({Open.Path});
  Options.Root = Chosen->rootFor(Open.Path);
  if (Chosen->ConfigPath.empty())
    for (const std::string &Folder : Folders)
      if (Open.Path.starts_with(Folder + "/"))
        Options.Root = Folder;
  for (const auto &[Path, Each] : Documents)
    Options.Overlays[Path] = Each.Text;
  Options.Cancelled = &Cancelled;
  return Options;
}

/// With the headers that it includes, but for those outside the root: these are
/// another project's, and must not be edited.
static Expected<Project> analyseWithHeaders(ProjectOptions Options) {
  Options.PortsIncludedHeaders = true;
  Expected<Project> Analysed = Project::analyse(Options);
  if (!Analysed || Analysed->port().Root == Options.Root)
    return Analysed;
  for (const SourceFile &File : *Analysed->port().Sources)
    if (File.path().starts_with(Options.Root + "/"))
      Options.Paths.push_back(File.path());
  Options.PortsIncludedHeaders = false;
  return Project::analyse(Options);
}

void Workspace::analyse(Document &Open, const std::atomic<bool> &Cancelled) {
  Expected<Project> Analysed = [&]() -> Expected<Project> {
    Expected<ProjectOptions> Options = optionsFor(Open, Cancelled);
    if (!Options)
      return Options.takeError();
    Options->Port.SeesWholeProject = false;
    return analyseWithHeaders(std::move(*Options));
  }();
  if (!Analysed && Cancelled)
    return consumeError(Analysed.takeError());
  Open.IsStale = false;
  Open.Analysis.reset();
  Open.Problem = toString(Analysed.takeError());
  if (Open.Problem.empty())
    Open.Analysis.emplace(std::move(*Analysed));
}

Expected<Project>
Workspace::analyseProject(const Document &Open,
                          const std::atomic<bool> &Cancelled) const {
  Expected<ProjectOptions> Options = optionsFor(Open, Cancelled);
  if (!Options)
    return Options.takeError();
  Options->Paths = {Options->Root};
  // The walk would not find a buffer that has never been saved.
  for (const std::string &Path : make_first_range(Documents))
    if (Path.starts_with(Options->Root + "/") && !sys::fs::exists(Path))
      Options->Paths.push_back(Path);
  return Project::analyse(*Options);
}

} // namespace wavelift::lsp
