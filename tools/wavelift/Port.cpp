// wavelift port: writes the port to a folder, a file, the sources or a diff.

#include "Support/Reporting.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/Output/OutputFolder.h"
#include "wavelift/Report/Diff.h"
#include "wavelift/System/Paths.h"
#include "wavelift/Testing/Trial.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {
namespace {

struct PortLine : ProjectLine {
  PortLine()
      : ProjectLine("port",
                    {"PATH... (-o DIR | --in-place | --diff) [OPTIONS]",
                     "Ports CUDA files or whole trees to HIP. What cannot be "
                     "ported is reported as an\n"
                     "error, and the exit status is then 1, with all the rest "
                     "written. It is 2 if\n"
                     "nothing could be written.",
                     {{"Port a project into a new folder",
                       "wavelift port my-project -o my-project-hip"},
                      {"Keep one tree that builds for both vendors",
                       "wavelift port . --in-place --style dual"},
                      {"Review the changes first",
                       "wavelift port . --diff > port.patch"},
                      {"Port one file, with the support code pasted in",
                       "wavelift port kernel.cu -o kernel.hip"},
                      {"Fail if the port in hip/ is stale",
                       "wavelift port src -o hip --verify-up-to-date"}}},
                    /*IsPort=*/true) {}

  const Flag &InPlace = add({"in-place", "", "Change the sources themselves"});
  const Flag &Diff = add({"diff", "", "Print a patch, and write nothing"});
  const Flag &Verify =
      add({"verify-up-to-date", "",
           "Write nothing, and fail if the output would change"});
};

/// Whether the command line asks for one source to become one file.
bool isSingleFile(ArrayRef<std::string> Paths, StringRef Output) {
  return Paths.size() == 1 && !sys::fs::is_directory(Paths.front()) &&
         (Output == "-" ||
          (hasSourceSuffix(Output) && !sys::fs::is_directory(Output)));
}

class PortRun {
public:
  PortRun(const PortLine &Line, const Settings &Chosen)
      : Line(Line), Chosen(Chosen), Run(Line, Chosen, /*AppliesFixes=*/true) {}
  Expected<int> run();

private:
  Error openOutput(ProjectOptions &Options);
  Error analyse();
  Error writeTree();
  Error writeSingleFile();
  void writeDiff();
  int reportStale() const;

  const PortLine &Line;
  const Settings &Chosen;
  const bool IsSingleFile = isSingleFile(Line.operands(), Chosen.Output);
  const bool IsToRoot = Line.InPlace || Line.Diff;
  ReportedRun Run;
  /// Locked from before the sources are read.
  std::optional<OutputFolder> Output;
  /// Each with what to put before its paths.
  std::vector<std::pair<OutputPlan, std::string>> Plans;
};

Error PortRun::openOutput(ProjectOptions &Options) {
  for (const std::string &Path : Options.Paths)
    if (std::error_code Problem =
            sys::fs::access(Path, sys::fs::AccessMode::Exist))
      return createFileError(Path, Problem);
  std::string Path = Line.InPlace ? Options.Root : realPath(Chosen.Output);
  Expected<OutputFolder> Opened =
      Line.Verify ? OutputFolder::openToRead(Path)
                  : OutputFolder::openToWrite(
                        Path, entryLimit(commonParent(Options.Paths), Path));
  if (!Opened)
    return Opened.takeError();
  Output.emplace(std::move(*Opened));
  Options.RenamesToHip = Chosen.RenamesToHip;
  if (Line.InPlace)
    return Error::success();
  Expected<MirrorScope> Scope = findMirrorScope(*Output, Options.Paths);
  if (!Scope)
    return Scope.takeError();
  Options.Root = std::move(Scope->Root);
  Options.Mirrored = std::move(Scope->Mirrored);
  return Error::success();
}

Error PortRun::analyse() {
  ProjectOptions Options = Chosen.forPaths(Line.operands());
  Options.TellsOfExcluded = true;
  if (IsToRoot)
    Options.Root = Chosen.rootFor(Options.Paths);
  if (IsSingleFile && !IsToRoot) {
    if (sys::fs::equivalent(Line.operands().front(), Chosen.Output))
      return createStringError("'" + Chosen.Output +
                               "' is the source itself; use --in-place");
    Options.OutputFolder.clear();
    Options.InlinesSupport = true;
    Options.TreatsFilesAsDeviceCode = !isNamedLikeCode(Line.operands().front());
  } else if (!Line.Diff) {
    if (Error Problem = openOutput(Options))
      return Problem;
  }
  return Run.analyse(std::move(Options));
}

Error PortRun::writeTree() {
  Expected<OutputPlan> Plan = Line.InPlace ? planInPlace(Run.port(), *Output)
                                           : planMirror(Run.port(), *Output);
  if (!Plan)
    return Plan.takeError();
  Plans.emplace_back(std::move(*Plan), "");
  return Line.Verify ? Error::success() : Output->write(Plans.back().first);
}

Error PortRun::writeSingleFile() {
  const std::string &Source = Line.operands().front();
  Expected<std::string> Bytes = portedSource(Run.port(), Source);
  if (!Bytes)
    return Bytes.takeError();
  if (Chosen.Output == "-") {
    outs() << *Bytes;
    return Error::success();
  }
  std::vector<LooseFile> Files = {{Chosen.Output, std::move(*Bytes), Source}};
  for (GeneratedFile &Each :
       placeBeside(Chosen.Output, Run.port().Applied.Files))
    Files.push_back({std::move(Each.Path), std::move(Each.Text)});
  for (const LooseFile &Each : Files)
    if (Error Problem = checkIsNoInput(Each.Path, *Run.port().Sources))
      return Problem;
  for (const LooseFile &Each : Files) {
    Expected<OutputPlan> Plan = writeLooseFile(Each, bool(Line.Verify));
    if (!Plan)
      return Plan.takeError();
    Plans.emplace_back(std::move(*Plan), folderPrefix(Each.Path));
  }
  return Error::success();
}

/// Relative paths on the command line give a patch for the current folder, so
/// that it can be piped into `git apply`.
void PortRun::writeDiff() {
  std::string Folder = currentFolder();
  if (!StringRef(Run.port().Root + "/").starts_with(Folder + "/") ||
      sys::path::is_absolute(Line.operands().front()))
    Folder = Run.port().Root;
  outs().enable_colors(wantsColour(outs()));
  printDiff(Run.port(), Folder, readIfPresent, outs());
  outs().flush();
}

int PortRun::reportStale() const {
  Report Paths = makeReport(Run.port(), /*AppliesFixes=*/false);
  bool IsStale = false;
  auto Tell = [&](const std::string &Path, StringRef Problem) {
    errs() << Paths.shorten(Path) << ": error: " << Problem << '\n';
    IsStale = true;
  };
  if (Output && Output->isHalfWritten())
    Tell(Output->path(), "a port into it was killed");
  for (const OutputPlan &Plan : make_first_range(Plans)) {
    // Git does not keep empty folders, so a missing one is not staleness.
    for (const PlannedWrite &Each : Plan.Writes)
      if (Each.Of != PlannedWrite::State && Each.Is != PlannedWrite::Folder &&
          Each.Replaces != FolderHash && !Each.Path.ends_with(ConflictSuffix))
        Tell(joinPath(Plan.Folder, Each.Path), "out of date");
    for (const std::string &Path : Plan.Conflicts)
      Tell(joinPath(Plan.Folder, Path), "its hand edits clash with the port");
  }
  if (IsStale) {
    errs() << "The port is stale. Run this command without "
              "--verify-up-to-date to update it.\n";
    return ExitFindings;
  }
  if (!Line.Quiet)
    errs() << "The port is up to date.\n";
  return ExitSuccess;
}

Expected<int> PortRun::run() {
  if (Error Problem = analyse())
    return Problem;
  if (Line.Diff)
    writeDiff();
  else if (Error Problem =
               IsSingleFile && !IsToRoot ? writeSingleFile() : writeTree())
    return Problem;
  if (Line.Verify)
    return reportStale();
  Error Problem = Run.report();
  bool HasConflicts = false;
  for (const auto &[Plan, Prefix] : Plans) {
    tellOfOutcome(Plan, Prefix, bool(Line.Quiet));
    HasConflicts |= !Plan.Conflicts.empty();
  }
  if (Problem)
    return Problem;
  if (Output && !Line.Quiet && hasMigratedBuild(Run.port()))
    errs() << "To build it and run its tests with no GPU: "
           << joinCommandLine(
                  {"wavelift", "test",
                   Line.InPlace ? Line.operands().front() : Chosen.Output})
           << '\n';
  return HasConflicts ? ExitFindings : Run.exitCode(Level::Error);
}

/// Empty if the options go together.
StringRef findMisuse(const PortLine &Line, const Settings &Chosen) {
  int Modes = Line.gives("output") + bool(Line.InPlace) + bool(Line.Diff);
  if (Modes > 1 || (Modes == 0 && Chosen.Output.empty()))
    return "give exactly one of -o, --in-place and --diff";
  if (Chosen.Output == "-" && !isSingleFile(Line.operands(), "-"))
    return "only a single source can be written to stdout; try --diff";
  bool UsesStdout = Line.Diff || Chosen.Output == "-";
  if (UsesStdout && Line.Verify)
    return "--verify-up-to-date needs files to compare: -o or --in-place";
  if (UsesStdout && Chosen.Format != ReportFormat::Text)
    return "the port and the report of --format cannot both go to stdout";
  if (Line.Verify && (Line.Page || Line.ExportFixes))
    return "--verify-up-to-date writes no files";
  if (Line.Diff && Chosen.RenamesToHip)
    return "--diff cannot rename files";
  return "";
}

int runPort(ArrayRef<const char *> Arguments) {
  PortLine Line;
  if (std::optional<int> Done = Line.parse(Arguments))
    return *Done;
  if (Line.operands().empty())
    return Line.misuse("name the files or folders to port");
  Expected<Settings> Chosen = Line.settings();
  if (!Chosen)
    return fail(Chosen.takeError());
  if (StringRef Problem = findMisuse(Line, *Chosen); !Problem.empty())
    return Line.misuse(Problem);
  Expected<int> Status = PortRun(Line, *Chosen).run();
  return Status ? *Status : fail(Status.takeError());
}

const Command PortCommand("port", "Port CUDA files or a whole project to HIP",
                          runPort, describe<PortLine>);

} // namespace
} // namespace wavelift
