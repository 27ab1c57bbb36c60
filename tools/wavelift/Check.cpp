// wavelift check: reports, and changes nothing.

#include "Reporting.h"

using namespace llvm;

namespace wavelift {
namespace {

struct CheckLine : ProjectLine {
  CheckLine()
      : ProjectLine(
            "check",
            {"PATH... [OPTIONS]",
             "Reports what would not build, or would go wrong, on AMD GPUs. It takes CUDA,\n"
             "ported or hand-written HIP code, and changes none of it. The exit status is 1\n"
             "after a warning or an error, and 2 if the check could not run.",
             {{"See how far a project is from AMD", "wavelift check . --report report.html"},
              {"Accept today's findings", "wavelift check . --write-baseline baseline.json"},
              {"Annotate a pull request with the new ones",
               "wavelift check . --baseline baseline.json --format github"}}},
            /*IsPort=*/false) {}
};

int runCheck(ArrayRef<const char *> Arguments) {
  CheckLine Line;
  if (std::optional<int> Done = Line.parse(Arguments))
    return *Done;
  if (Line.operands().empty())
    return Line.misuse("name the files or folders to check");
  Expected<Settings> Chosen = Line.settings();
  if (!Chosen)
    return fail(Chosen.takeError());
  ProjectOptions Options = Chosen->forPaths(Line.operands());
  Options.Root = Chosen->rootFor(Options.Paths);
  ReportedRun Run(Line, *Chosen, /*AppliesFixes=*/false);
  if (Error Problem = Run.analyse(std::move(Options)))
    return fail(std::move(Problem));
  if (Error Problem = Run.report())
    return fail(std::move(Problem));
  return Run.exitCode(Level::Warning);
}

const Command Check("check", "Report what would go wrong on AMD GPUs", runCheck,
                    describe<CheckLine>);

} // namespace
} // namespace wavelift
