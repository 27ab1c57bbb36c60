// wavelift port: writes the port to a folder, a file, the sources or a diff.

#include "Reporting.h"
#include "wavelift/Project/Output.h"
#include "wavelift/Report/Diff.h"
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
  /// When verifying, the files that a port would write or remove.
  std::vector<std::string> Stale;
  OutputPlan Plan;
};

Error PortRun::analyse() {
  ProjectOptions Options = Chosen.forPaths(Line.operands());
  if (IsToRoot)
    Options.Root = Chosen.rootFor(Options.Paths);
  if (IsSingleFile && !IsToRoot) {
    if (sys::fs::equivalent(Line.operands().front(), Chosen.Output))
      return createStringError("'" + Chosen.Output +
                               "' is the source itself; use --in-place");
    Options.OutputFolder.clear();
    Options.InlinesSupport = true;
  } else if (!Line.Diff && !Line.Verify) {
    if (Error Problem = recoverOutput(IsToRoot ? Options.Root : Chosen.Output))
      return Problem;
  }
  return Run.analyse(std::move(Options));
}

Error PortRun::writeTree() {
  OutputOptions Options{Line.InPlace ? "" : Chosen.Output, Chosen.RenamesToHip};
  if (Error Problem = planOutput(Run.port(), Options).moveInto(Plan))
    return Problem;
  if (!Line.Verify)
    return writeOutput(Plan);
  // Git does not keep empty folders, so a missing one is not staleness.
  for (const PlannedWrite &Each : Plan.Writes)
    if (!Each.IsState && Each.Is != PlannedWrite::Folder)
      Stale.push_back(Plan.Folder + "/" + Each.Path);
  return Error::success();
}

Error PortRun::writeSingleFile() {
  Expected<std::string> Bytes =
      portedSource(Run.port(), Line.operands().front());
  if (!Bytes)
    return Bytes.takeError();
  if (Chosen.Output == "-") {
    outs() << *Bytes;
    return Error::success();
  }
  std::vector<GeneratedFile> Files = {{Chosen.Output, std::move(*Bytes)}};
  append_range(Files, placeBeside(Chosen.Output, Run.port().Applied.Files));
  for (GeneratedFile &Each : Files) {
    Expected<SingleOutput> Output =
        SingleOutput::plan(Each.Path, std::move(Each.Text));
    if (!Output)
      return Output.takeError();
    if (Line.Verify && Output->changesFile())
      Stale.push_back(Each.Path);
    if (Error Problem = Line.Verify ? Error::success() : Output->write())
      return Problem;
    if (!Line.Verify)
      tellOfBackup(*Output);
    if (Output->Is == SingleOutput::Merged)
      Plan.Merged.push_back(Each.Path);
    if (Output->Is == SingleOutput::Conflict)
      Plan.Conflicts.push_back(Each.Path);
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
  for (const std::string &Path : Stale)
    errs() << Paths.shorten(Path) << ": error: out of date\n";
  for (const std::string &Path : Plan.Conflicts)
    errs() << Paths.shorten(Path)
           << ": error: its hand edits clash with the port\n";
  if (!Stale.empty() || !Plan.Conflicts.empty()) {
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
  if (Error Problem = Run.report())
    return Problem;
  for (const std::string &Path : Plan.Merged)
    if (!Line.Quiet)
      errs() << "Kept the hand edits in " << Path << ".\n";
  for (const std::string &Path : Plan.Conflicts)
    tellOfConflict(Path);
  return Plan.Conflicts.empty() ? Run.exitCode(Level::Error) : ExitFindings;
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
