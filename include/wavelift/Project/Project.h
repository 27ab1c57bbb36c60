// The pipeline: finds a project's files, analyses them and merges the fixes.

#ifndef WAVELIFT_PROJECT_PROJECT_H
#define WAVELIFT_PROJECT_PROJECT_H

#include "wavelift/Core/Options.h"
#include "wavelift/Core/Port.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <atomic>
#include <functional>
#include <map>

namespace wavelift {

class Program;
struct FoundTree;
struct LoadedFiles;

struct ProjectOptions {
  PortOptions Port;
  /// Files and folders.
  std::vector<std::string> Paths;
  /// Files and folders, not with what they hold, that are taken besides: those
  /// that the output has from earlier runs. They are real paths.
  std::vector<std::string> Mirrored;
  /// Empty for the common parent of the paths.
  std::string Root;
  /// Globs of what is mirrored but not ported. One without a '/' matches a name
  /// at any depth, and the others match a path from the root.
  std::vector<std::string> Excludes;
  /// Whether a remark names an excluded file that is among the paths, or that
  /// cannot be read.
  bool TellsOfExcluded = false;
  /// Whether what git ignores is neither ported nor mirrored.
  bool HonoursGitignore = true;
  /// A folder that is neither ported nor mirrored: the output.
  std::string OutputFolder;
  /// For every unit, in ParseJob's form.
  std::vector<std::string> Flags;
  /// The folder of a compile_commands.json, or that file.
  std::string BuildFolder;
  std::string CudaPath;
  /// Whether the headers that the paths include are ported too, wherever they
  /// are. The root then widens to hold them.
  bool PortsIncludedHeaders = false;
  /// Whether the files among the paths hold device code whatever their suffix.
  bool TreatsFilesAsDeviceCode = false;
  /// Whether the support headers are pasted into the one source that is ported.
  bool InlinesSupport = false;
  /// Whether .cu files become .hip files, in includes and build files too.
  bool RenamesToHip = false;
  /// Whether fixes that need review are applied too, by the name of their rule.
  std::set<std::string, std::less<>> ReviewedRules;
  /// Whether Port::Alone is filled in.
  bool DescribesEachFix = false;
  /// Text that stands in for a file's, by absolute path: unsaved buffers.
  std::map<std::string, std::string> Overlays;

  /// 0 for one per core.
  unsigned Jobs = 0;
  /// Empty for no cache.
  std::string CacheFolder;
  std::function<void(size_t Done, size_t Total, llvm::StringRef Path)>
      OnProgress;
  const std::atomic<bool> *Cancelled = nullptr;
};

/// An analysed project, from which any choice of fixes can be applied.
class Project {
public:
  static llvm::Expected<Project> analyse(const ProjectOptions &Options);
  /// The same for files that have been read, and have all their tokens.
  static llvm::Expected<Project> analyse(const ProjectOptions &Options,
                                         const FoundTree &Tree,
                                         LoadedFiles Loaded);
  Project(Project &&) noexcept;
  ~Project();

  const Program &program() const { return *Code; }
  /// With all safe fixes applied.
  const Port &port() const & { return Result; }
  Port port() && { return std::move(Result); }
  /// What the fixes of some of port()'s findings come to, with the includes and
  /// the generated files that they need.
  Changes apply(llvm::function_ref<bool(const Finding &)> IsChosen) const;
  /// The paths by which a file is reached, which differ if there are links.
  std::set<std::string> namesOf(FileId Id) const;
  /// As ParseInput has it.
  const std::string &consulted() const { return Consulted; }

private:
  Project();
  void describeEachFix();

  Port Result;
  std::unique_ptr<Program> Code;
  /// The indices of the findings in the order in which their fixes apply.
  std::vector<size_t> FixOrder;
  /// Each path at which a file was looked for, and the real path of what was
  /// found there, if anything.
  std::map<std::string, std::string> Probed;
  std::string Consulted;
  bool InlinesSupport = false;
};

/// The same as analysing the project, but from the cache if nothing changed,
/// and a part at a time if it is a large tree of separate programs.
llvm::Expected<Port> portProject(const ProjectOptions &Options);

/// Whether a file of this name is read as code or as a build file.
bool isNamedLikeCode(llvm::StringRef Path);

/// The sources that a compilation database lists, by their real paths.
llvm::Expected<std::vector<std::string>>
compiledFiles(llvm::StringRef BuildFolder);

/// wavelift's folder under $XDG_CACHE_HOME; empty if there is none.
std::string defaultCacheFolder();

} // namespace wavelift

#endif
