// The order is the compiler's as far as it is known: the includer's folder, and
// the search path. Failing those, a name that is neither the toolkit's nor the
// system's means the nearest file of the project whose path ends in it.

#include "IncludeSearch.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

IncludeSearch::IncludeSearch(const FoundTree &Tree,
                             const ProjectOptions &Options)
    : Options(Options) {
  for (const FoundEntry &Each : Tree.Entries) {
    if (Each.Is == TreeEntry::Folder)
      continue;
    ByName[sys::path::filename(Each.Path)].push_back(Each.Path);
  }
}

static bool takeSearchFlag(StringRef &Flag) {
  return Flag.consume_front("-I") || Flag.consume_front("-iquote") ||
         Flag.consume_front("-isystem");
}

void IncludeSearch::addFolders(ArrayRef<std::string> Flags) {
  for (StringRef Flag : Flags)
    if (takeSearchFlag(Flag) && !is_contained(Folders, Flag))
      Folders.push_back(Flag.str());
}

std::string IncludeSearch::probe(StringRef Folder, StringRef Name) {
  std::string Path = joinPath(Folder, Name);
  auto [Slot, IsNew] = Probed.try_emplace(Path);
  if (!IsNew)
    return Slot->second;
  if (Options.Overlays.contains(Path) || sys::fs::is_regular_file(Path))
    Slot->second = realPath(Path);
  return Slot->second;
}

/// A project's own `time.h` does not stand for <time.h> unless -I says so.
static bool isSystemHeader(StringRef Name) {
  static constexpr StringRef Stems[] = {
      "assert", "complex",   "ctype",   "dirent",    "dlfcn",   "endian",
      "errno",  "error",     "fcntl",   "features",  "fenv",    "float",
      "getopt", "inttypes",  "io",      "limits",    "locale",  "malloc",
      "math",   "memory",    "omp",     "poll",      "process", "pthread",
      "regex",  "sched",     "search",  "semaphore", "setjmp",  "signal",
      "stdarg", "stdatomic", "stdbool", "stddef",    "stdint",  "stdio",
      "stdlib", "string",    "strings", "threads",   "time",    "unistd",
      "wchar",  "wctype",    "windows"};
  return !Name.contains('.') || Name.starts_with("sys/") ||
         (Name.consume_back(".h") && is_contained(Stems, Name));
}

static bool isToolkitFolder(StringRef Folder) {
  return Folder.starts_with("/usr/") || Folder.starts_with("/opt/") ||
         Folder.ends_with("wavelift/forward") ||
         sys::fs::exists(Folder + "/driver_types.h");
}

std::string IncludeSearch::nearestWithSuffix(StringRef Name,
                                             StringRef From) const {
  while (Name.consume_front("../") || Name.consume_front("./"))
    ;
  auto Found = ByName.find(sys::path::filename(Name));
  if (Found == ByName.end())
    return {};
  StringRef Best;
  auto Rank = [&](StringRef Path) {
    return std::pair(sharedFolders(Path, From), -ptrdiff_t(Path.count('/')));
  };
  for (StringRef Path : Found->second)
    if (Path != From && Path.ends_with(("/" + Name).str()) &&
        (Best.empty() || Rank(Path) > Rank(Best)))
      Best = Path;
  return Best.empty() || !sys::fs::is_regular_file(Best) ? "" : realPath(Best);
}

/// When only part of a project is given, its headers are usually above it.
std::string IncludeSearch::nearby(StringRef Name, StringRef From) {
  StringRef Folder = sys::path::parent_path(From);
  constexpr unsigned MostLevels = 4;
  for (unsigned Level = 0; Level < MostLevels && Folder.count('/') > 1;
       ++Level, Folder = sys::path::parent_path(Folder)) {
    for (StringRef Below : {"", "include", "inc", "src", "common", "Common"})
      if (std::string Path = probe(joinPath(Folder, Below), Name);
          !Path.empty() && Path != From)
        return Path;
    if (sys::fs::exists(Folder + "/.git"))
      break;
  }
  return {};
}

bool IncludeSearch::isProvided(const Directive &Include) {
  StringRef Name = Include.Name;
  if (Name.starts_with(SupportPrefix) || findHeader(Name) ||
      isHipHeader(Name) || isSystemHeader(Name) || Name.ends_with("intrin.h") ||
      Name == "cpuid.h")
    return true;
  return !probe("/usr/include", Name).empty() ||
         !probe("/usr/local/include", Name).empty();
}

std::string IncludeSearch::find(const Directive &Include, StringRef From,
                                ArrayRef<std::string> Flags) {
  std::string Written = Include.Name.str();
  replace(Written, '\\', '/');
  StringRef Name = Written;
  if (Name.empty() || Name.starts_with(SupportPrefix))
    return {};
  bool IsToolkits = findHeader(Name) || isHipHeader(Name);
  if (!Include.IsAngled)
    if (std::string Path = probe(sys::path::parent_path(From), Name);
        !Path.empty() && (Path != From || !IsToolkits))
      return Path;
  // A name of the toolkit's means the project's file only if -I leads there,
  // and that is no copy of the toolkit.
  if (IsToolkits) {
    for (StringRef Flag : Flags)
      if (Flag.consume_front("-I") && !Name.contains('/'))
        if (std::string Path = probe(Flag, Name);
            !Path.empty() && Path != From && !isToolkitFolder(Flag))
          return Path;
    return {};
  }

  for (StringRef Flag : Flags)
    if (takeSearchFlag(Flag))
      if (std::string Path = probe(Flag, Name); !Path.empty() && Path != From)
        return Path;
  if (isSystemHeader(Name) && (Include.IsAngled || !Name.contains('.')))
    return {};
  for (StringRef Folder : Folders)
    if (std::string Path = probe(Folder, Name); !Path.empty() && Path != From)
      return Path;
  if (isSystemHeader(Name))
    return {};
  if (std::string Path = nearestWithSuffix(Name, From); !Path.empty())
    return Path;
  // A compiler's command line has the whole search path.
  return Options.Port.LeavesHipAlone ? "" : nearby(Name, From);
}

} // namespace wavelift
