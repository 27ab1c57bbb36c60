// wavelift test: ports a project, builds it for the simulator and runs its
// tests.

#include "Support/Reporting.h"
#include "wavelift/Driver/SimulatedRocm.h"
#include "wavelift/Output/OutputFolder.h"
#include "wavelift/Rules/Rules.h"
#include "wavelift/Sim/Target.h"
#include "wavelift/System/Paths.h"
#include "wavelift/System/Process.h"
#include "wavelift/Testing/Trial.h"

using namespace llvm;

namespace wavelift {
namespace {

struct TestLine : ProjectLine {
  TestLine()
      : ProjectLine("test",
                    {"PATH [OPTIONS] [-- COMMAND...]",
                     "Ports a project into a work folder, builds it for the "
                     "simulator with its own\n"
                     "CMake or Make files, and runs its tests on each "
                     "processor: COMMAND in the build\n"
                     "folder, or else ctest, `make test` or `make check`. PATH "
                     "is never written to.\n"
                     "The exit status is 0 if every step passed, 1 if not, and "
                     "2 if none could start.",
                     {{"Test at both widths", "wavelift test my-project"},
                      {"Turn the project's tests on",
                       "wavelift test . -D BUILD_TESTING=ON"},
                      {"Run an example instead",
                       "wavelift test . -- ./bin/example --size 64"}}},
                    /*IsPort=*/false, /*Without=*/"define") {}

  const Flag &Define =
      add({"define", "NAME=VALUE", "Give CMake or Make a variable", "D"});
  const Flag &Arch = add(
      {"arch", "ARCH", "A processor to test; by default gfx90a and gfx1100"});
  const Flag &NoRun = add({"no-run", "", "Stop after linking"});
  const Flag &WorkFolder =
      add({"work-dir", "DIR", "Port and build in DIR, not in the cache"});
  const Flag &Rocm = add({"rocm-path", "DIR", "Take ROCm's headers from DIR"});
};

Expected<TrialRequest> makeRequest(const TestLine &Line,
                                   ArrayRef<const char *> Command) {
  const std::string &Path = Line.operands().front();
  if (!sys::fs::is_directory(Path))
    return createStringError(
        Path + (isPresent(Path)
                    ? ": not a folder; `wavelift run` takes single files"
                    : ": no such folder"));
  TrialRequest Request{.Variables = Line.Define.values(),
                       .Command = {Command.begin(), Command.end()},
                       .Runs = !Line.NoRun};
  for (const std::string &Each : Request.Variables)
    if (!StringRef(Each).drop_front(!Each.empty()).contains('='))
      return createStringError("-D needs NAME=VALUE, not '" + Each + "'");
  for (StringRef List : Line.Arch.values())
    for (StringRef Arch : split(List, ',')) {
      if (Error Problem = sim::parseTarget(Arch).takeError())
        return Problem;
      if (!is_contained(Request.Archs, Arch))
        Request.Archs.emplace_back(Arch);
    }
  if (Request.Archs.empty())
    Request.Archs = {"gfx90a", "gfx1100"};
  if (Error Problem = simulatedRocm(Line.Rocm.value()).moveInto(Request.Rocm))
    return Problem;
  if (Error Problem = claimWorkFolder(Path, Line.WorkFolder.value())
                          .moveInto(Request.Folder))
    return Problem;
  return Request;
}

TrialListener listenerFor(const TestLine &Line) {
  if (Line.Quiet)
    return {[](StringRef) {}, [](StringRef) {}, [](StringRef) {}};
  return {.OnStep = [](StringRef Name) { errs() << Name << "...\n"; },
          .OnCompiled = [](StringRef Path) { errs() << "  " << Path << '\n'; },
          .OnTestOutput = [](StringRef Text) { errs() << Text; }};
}

Expected<OutputPlan> portInto(OutputFolder &Output, ReportedRun &Run,
                              const ProjectOptions &Options,
                              const TrialRequest &Request) {
  if (Error Problem = Run.analyse(Options))
    return Problem;
  Expected<OutputPlan> Plan = planMirror(Run.port(), Output);
  if (!Plan)
    return Plan.takeError();
  if (Error Problem = noteChanges(Request, *Plan))
    return Problem;
  if (Error Problem = Output.write(*Plan))
    return Problem;
  return Plan;
}

Expected<int> report(const TestLine &Line, ReportedRun &Run,
                     const OutputPlan &Plan, Trial Done, StringRef Logs) {
  tellOfOutcome(Plan, "", bool(Line.Quiet));
  Run.excuse(Done.Unbuilt);
  bool IsRight =
      Plan.Conflicts.empty() && Run.exitCode(Level::Error) == ExitSuccess;
  std::string Detail =
      !IsRight ? "see its errors above"
      : Done.Unbuilt.empty()
          ? ""
          : "but for " + plural(Done.Unbuilt.size(), "source") +
                " that this build leaves out; see `wavelift check`";
  Done.Steps.insert(Done.Steps.begin(), {"ported", IsRight, Detail});
  bool HasPassed = all_of(Done.Steps, std::mem_fn(&StepResult::HasPassed));
  Run.addTrial(std::move(Done.Findings), std::move(Done.Steps));
  if (Error Problem = Run.report())
    return Problem;
  if (!HasPassed && !Line.Quiet)
    errs() << "The logs are in " << Logs << ".\n";
  return HasPassed ? ExitSuccess : ExitFindings;
}

Expected<int> test(const TestLine &Line, const Settings &Chosen,
                   TrialRequest Request) {
  ProjectOptions Options = Chosen.forPaths(Line.operands());
  Options.Root = realPath(Line.operands().front());
  Options.OutputFolder = Request.Folder;
  // A dual build's switch would be that of the project's own route too.
  Options.Port.MigratesEveryBuild = Options.Port.Spelling == Style::Hip;
  bool TakesSeenFlags = Options.BuildFolder.empty();
  if (isPorted(Options.Root)) {
    for (const Rule &Each : allRules())
      Options.Port.DisabledRules.emplace(Each.Name);
    Options.ReviewedRules.clear();
    TakesSeenFlags = false;
  }
  // Its lock keeps other runs out of the work folder.
  std::string Sources = Request.sources();
  Expected<OutputFolder> Output =
      OutputFolder::openToWrite(Sources, entryLimit(Options.Root, Sources));
  if (!Output)
    return Output.takeError();
  removeFolder(Request.logs());
  TrialListener Listener = listenerFor(Line);
  Listener.OnStep("Porting into " + Sources);
  Request.Jobs = Options.Jobs;
  for (Request.CanPortAgain = TakesSeenFlags;; Request.CanPortAgain = false) {
    if (TakesSeenFlags && isPresent(Request.seenFlags()))
      Options.BuildFolder = Request.seenFlags();
    ReportedRun Run(Line, Chosen, /*AppliesFixes=*/true);
    Expected<OutputPlan> Plan = portInto(*Output, Run, Options, Request);
    if (!Plan)
      return Plan.takeError();
    Expected<Trial> Done = runTrial(Request, Run.port(), Listener);
    if (!Done)
      return Done.takeError();
    if (!Done->WantsNewPort)
      return report(Line, Run, *Plan, std::move(*Done), Request.logs());
    Listener.OnStep("Porting again, with the flags that the build used");
  }
}

int runTest(ArrayRef<const char *> Arguments) {
  ArrayRef<const char *> Own =
      Arguments.take_until([](StringRef Word) { return Word == "--"; });
  TestLine Line;
  if (std::optional<int> Done = Line.parse(Own))
    return *Done;
  if (Line.operands().size() != 1)
    return Line.misuse("name one folder; a command to run goes after `--`");
  Expected<Settings> Chosen = Line.settings();
  if (!Chosen)
    return fail(Chosen.takeError());
  Expected<TrialRequest> Request = makeRequest(
      Line, Arguments.drop_front(std::min(Own.size() + 1, Arguments.size())));
  if (!Request)
    return fail(Request.takeError());
  Expected<int> Status =
      withTemporaryFolder("wavelift-test", [&](StringRef Folder) {
        Request->Scratch = Folder;
        Expected<int> Verdict = test(Line, *Chosen, std::move(*Request));
        return Verdict ? *Verdict : fail(Verdict.takeError());
      });
  return Status ? *Status : fail(Status.takeError());
}

const Command
    TestCommand("test",
                "Port a project, build it and run its tests in the simulator",
                runTest, describe<TestLine>);

} // namespace
} // namespace wavelift
