// wavelift check: reports, and changes nothing.

#include "Support/Reporting.h"
#include "wavelift/Project/Baseline.h"

using namespace llvm;

namespace wavelift {
namespace {

struct CheckLine : ProjectLine {
  CheckLine()
      : ProjectLine(
            "check",
            {"PATH... [OPTIONS]",
             "Reports what would not build, or would go wrong, on AMD GPUs. It "
             "takes CUDA,\n"
             "ported or hand-written HIP code, and changes none of it. The "
             "exit status is 1\n"
             "after a warning or an error, and 2 if the check could not run.",
             {{"See how far a project is from AMD",
               "wavelift check . --report report.html"},
              {"Accept today's findings",
               "wavelift check . --write-baseline baseline.json"},
              {"Annotate a pull request with the new ones",
               "wavelift check . --baseline baseline.json --format github"}}},
            /*IsPort=*/false) {}

  const Flag &NewBaseline = add(
      {"write-baseline", "FILE", "Accept all findings, and list them in FILE"});
};

int writeBaseline(const Port &Result, StringRef Path) {
  if (sys::fs::is_regular_file(Path) && !isStream(Path) &&
      readIfPresent(Path) != "")
    if (Error Problem = Baseline::read(Path).takeError())
      return fail(toString(std::move(Problem)) + "; it was left as it is");
  Baseline Accepted(Result, Path);
  if (Error Problem =
          writeFile(Path, Accepted.print(), limitForReport(Result, Path)))
    return fail(std::move(Problem));
  errs() << "Accepted " << plural(Accepted.size(), "finding") << " in '" << Path
         << "'.\n";
  return ExitSuccess;
}

int runCheck(ArrayRef<const char *> Arguments) {
  CheckLine Line;
  if (std::optional<int> Done = Line.parse(Arguments))
    return *Done;
  if (Line.operands().empty())
    return Line.misuse("name the files or folders to check");
  if (Line.NewBaseline && (Line.Page || Line.ExportFixes))
    return Line.misuse("--write-baseline writes no other file");
  Expected<Settings> Chosen = Line.settings();
  if (!Chosen)
    return fail(Chosen.takeError());
  if (Line.NewBaseline)
    Chosen->Baseline.clear();
  ProjectOptions Options = Chosen->forPaths(Line.operands());
  Options.Root = Chosen->rootFor(Options.Paths);
  // A hazard in an included header counts, and has its fix. Only exported edits
  // must stay within the paths.
  Options.PortsIncludedHeaders = !Line.ExportFixes;
  ReportedRun Run(Line, *Chosen, /*AppliesFixes=*/false);
  if (Error Problem = Run.analyse(std::move(Options)))
    return fail(std::move(Problem));
  if (Line.NewBaseline)
    return writeBaseline(Run.port(), Line.NewBaseline.value());
  if (Error Problem = Run.report())
    return fail(std::move(Problem));
  return Run.exitCode(Level::Warning);
}

const Command Check("check", "Report what would go wrong on AMD GPUs", runCheck,
                    describe<CheckLine>);

} // namespace
} // namespace wavelift
