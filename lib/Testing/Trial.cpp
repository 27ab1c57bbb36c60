#include "wavelift/Testing/Trial.h"
#include "Coverage.h"
#include "Messages.h"
#include "ProjectBuild.h"
#include "Recorder.h"
#include "SeenFlags.h"
#include "TorchBuild.h"
#include "Unbuilt.h"
#include "WorkFolder.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/Sim/Options.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Threading.h"
#include <future>

using namespace llvm;

namespace wavelift {
namespace {

/// What came of one command.
struct Attempt {
  int Status = 0;
  std::string Log;
  std::vector<CompilerRun> Failures;
};

class Runner {
public:
  Runner(const TrialRequest &Request, const Port &Result,
         const TrialListener &Listener)
      : Request(Request), Result(Result), Listener(Listener),
        Places(Result, Request.sources()) {}
  Expected<Trial> run();
  std::set<FileId> unbuilt() const;

private:
  Attempt attempt(const Arguments &Line, StringRef LogName,
                  bool IsTest = false);
  void add(std::vector<Finding> Findings);
  bool addFailures(const Attempt &Done);
  bool configure();
  Expected<bool> prepareTorch();
  Attempt make();
  Error build();
  std::vector<Arguments> findTests();
  void test(ArrayRef<Arguments> Lines, const std::string &Arch);

  const TrialRequest &Request;
  const Port &Result;
  const TrialListener &Listener;
  Origins Places;
  ProjectBuild Project;
  std::map<std::string, std::string> Variables;
  std::set<std::string> Compiled, Broken;
  std::vector<CompilerRun> Runs;
  std::vector<std::string> Journals;
  Trial Outcome;
};

Attempt Runner::attempt(const Arguments &Line, StringRef LogName, bool IsTest) {
  ProgramSetting Setting{.TemporaryFolder = Request.Scratch,
                         .Folder = Project.Folder,
                         .Log = joinPath(Request.logs(), LogName),
                         .Variables = Variables};
  Attempt Done;
  const size_t Start = readIfPresent(Setting.Log).value_or("").size();
  std::future<Expected<int>> Running =
      std::async(std::launch::async, [&] { return execute(Line, Setting); });
  for (bool HasEnded = false; !HasEnded;) {
    HasEnded = Running.wait_for(std::chrono::milliseconds(200)) ==
               std::future_status::ready;
    for (CompilerRun &Each : takeCompilerRuns(Request)) {
      // A build tries its compilers on files that it then removes.
      for (const std::string &Source : Each.Sources)
        if (!Each.HasFailed && isUnder(Source, Request.sources())) {
          Compiled.insert(Source);
          Listener.OnCompiled(relativeTo(Source, Request.sources()));
        }
      if (Each.HasFailed)
        Done.Failures.push_back(Each);
      Runs.push_back(std::move(Each));
    }
    if (auto Bytes = MemoryBuffer::getFile(Setting.Log, false, false);
        Bytes && (IsTest || HasEnded)) {
      StringRef New = (*Bytes)->getBuffer().substr(Start + Done.Log.size());
      if (IsTest)
        Listener.OnTestOutput(New);
      Done.Log += New;
    }
  }
  if (Error Problem = Running.get().moveInto(Done.Status)) {
    Done.Status = 127;
    Done.Log = toString(std::move(Problem));
  }
  return Done;
}

/// The same fault often shows in several units, and on each processor.
void Runner::add(std::vector<Finding> Findings) {
  for (Finding &New : Findings)
    if (none_of(Outcome.Findings, [&](const Finding &Old) {
          return std::tie(Old.Rule, Old.Where, Old.Message) ==
                 std::tie(New.Rule, New.Where, New.Message);
        }))
      Outcome.Findings.push_back(std::move(New));
}

/// Adds the errors of the compilers and linkers, and returns if there were any.
bool Runner::addFailures(const Attempt &Done) {
  for (const CompilerRun &Each : Done.Failures) {
    std::vector<Finding> Found;
    if (Each.Links)
      Found = readLinkErrors(Each.Errors, Each.Folder, Places);
    bool IsLink = Each.Links && (Each.Sources.empty() || !Found.empty());
    for (const std::string &Source : Each.Sources)
      (IsLink ? Compiled : Broken).insert(Source);
    if (!IsLink)
      Found = readErrors(Each.Errors, Each.Folder, "compile", Places);
    if (Found.empty())
      Found = {failureWithLog(IsLink ? "link" : "compile",
                              "the compiler failed", Each.Errors)};
    for (Finding &One : Found)
      if (!One.Where && !IsLink && !Each.Sources.empty())
        One.Where = Places.find(Each.Sources.front(), "/");
    add(std::move(Found));
  }
  return !Done.Failures.empty();
}

bool Runner::configure() {
  if (!Project.isCMake()) {
    Outcome.Steps.push_back({"configured", true, "Make"});
    return true;
  }
  Listener.OnStep("Configuring");
  Attempt Done = attempt(Project.configureLine(Request), "configure.log");
  if (Done.Status != 0) {
    std::vector<Finding> Found =
        readBuildErrors(Done.Log, Project.Sources, Places);
    add(Found.empty()
            ? std::vector{failureWithLog("build", "CMake failed", Done.Log)}
            : Found);
  }
  Outcome.Steps.push_back({"configured", Done.Status == 0, "CMake"});
  return Done.Status == 0;
}

Expected<bool> Runner::prepareTorch() {
  Listener.OnStep("Preparing PyTorch");
  Expected<Arguments> Line = stageTorchDevice(Request);
  if (!Line)
    return Line.takeError();
  Attempt Done = attempt(*Line, "configure.log");
  if (Done.Status != 0)
    add({failureWithLog("build", "PyTorch could not be given the simulator",
                        Done.Log)});
  Outcome.Steps.push_back({"configured", Done.Status == 0, "PyTorch"});
  for (auto &[Name, Value] : torchVariables(Request, Project.Folder))
    Variables[Name] = std::move(Value);
  return Done.Status == 0;
}

Attempt Runner::make() {
  bool IsFull = !Project.isCMake() && needsFullMake(Request);
  if (IsFull)
    Compiled.clear();
  if (Project.isPython()) {
    Arguments Line = torchBuildLine(Project.Folder);
    if (Line.empty())
      return {};
    if (IsFull)
      Line.emplace_back("--force");
    return attempt(Line, "build.log");
  }
  Arguments Line{
      "make", "--keep-going",
      "-j" + utostr(hardware_concurrency(Request.Jobs).compute_thread_count())};
  if (IsFull)
    Line.emplace_back("--always-make");
  Attempt Done = attempt(Line, "build.log");
  // Not every Makefile can be run in parallel.
  if (Done.Status != 0 && !Project.isCMake() &&
      all_of(Done.Failures, std::mem_fn(&CompilerRun::Links)))
    Done = attempt({"make", "--keep-going"}, "build.log");
  return Done;
}

Error Runner::build() {
  Listener.OnStep("Building");
  Attempt Done = make();
  if (Done.Status != 0) {
    std::vector<Finding> Found =
        readBuildErrors(Done.Log, Project.Folder, Places);
    if (!addFailures(Done) && Found.empty())
      Found = {failureWithLog("build", "the build failed", Done.Log)};
    add(std::move(Found));
  }
  std::erase_if(Compiled, [&](const std::string &Each) {
    return Broken.contains(Each) || !isPresent(Each);
  });
  Outcome.Steps.push_back({"compiled", Broken.empty(),
                           formatv("{0} of {1}", Compiled.size(),
                                   Compiled.size() + Broken.size())});
  Outcome.Steps.push_back(
      {"linked", Done.Status == 0,
       Broken.empty() ? "" : "not what needs the sources that failed"});
  if (Error Problem = keepCompiled(Request, Compiled))
    return Problem;
  return Done.Status == 0 ? noteFullMake(Request) : Error::success();
}

std::vector<Arguments> Runner::findTests() {
  if (!Request.Command.empty())
    return {Request.Command};
  if (Project.isPython()) {
    constexpr int NoTests = 5;
    Arguments Line = pytestLine();
    Line.emplace_back("--collect-only");
    if (attempt(Line, "search.log").Status == NoTests)
      return {};
    return {pytestLine()};
  }
  if (Project.isCMake()) {
    std::vector<Arguments> Lines = ctestLines(Project.Folder);
    erase_if(Lines, [&](Arguments Line) {
      Line.emplace_back("--show-only");
      return StringRef(attempt(Line, "search.log").Log)
          .contains("Total Tests: 0");
    });
    return Lines;
  }
  Attempt Done = attempt({"env", "LC_ALL=C", "make", "--print-data-base",
                          "--question", "--no-builtin-rules", ".PHONY"},
                         "search.log");
  if (std::optional<std::string> Target = makeTestTarget(Done.Log))
    return {{"make", "--keep-going", *Target}};
  return {};
}

void Runner::test(ArrayRef<Arguments> Lines, const std::string &Arch) {
  static const Regex Totals("([0-9]{1,9}) tests? failed out of ([0-9]{1,9})");
  static const Regex PytestTotals(
      "^(([0-9]{1,9}) failed, )?([0-9]{1,9}) passed.* in [0-9.]+s",
      Regex::Newline);
  static const Regex FailedTest("^\t *[0-9]+ - (.*) \\((.*)\\)");
  Listener.OnStep("Testing on " + Arch);
  std::string Journal = joinPath(Request.Scratch, Arch + ".journal");
  Variables[sim::ArchVariable] = Arch;
  Variables[sim::JournalVariable] = Journal;
  unsigned Failed = 0, All = 0;
  bool HasPassed = true;
  for (const Arguments &Line : Lines) {
    Attempt Done = attempt(Line, Arch + ".log", /*IsTest=*/true);
    SmallVector<StringRef> Parts;
    if (Totals.match(Done.Log, &Parts)) {
      Failed += std::stoul(Parts[1].str());
      All += std::stoul(Parts[2].str());
    }
    if (SmallVector<StringRef> Counts; PytestTotals.match(Done.Log, &Counts)) {
      unsigned Own = Counts[2].empty() ? 0 : std::stoul(Counts[2].str());
      Failed += Own;
      All += Own + std::stoul(Counts[3].str());
    }
    if (Done.Status == 0)
      continue;
    HasPassed = false;
    addFailures(Done);
    std::vector<Finding> Found;
    for (StringRef Each :
         split(StringRef(Done.Log).split("The following tests FAILED:").second,
               '\n'))
      if (FailedTest.match(Each, &Parts))
        Found.push_back(failureWithLog("test",
                                       "the test '" + Parts[1] +
                                           "' failed on " + Arch + " (" +
                                           Parts[2] + ")",
                                       ""));
    if (Found.empty())
      Found = {failureWithLog("test",
                              "`" + joinCommandLine(Line) +
                                  "` ended with status " + Twine(Done.Status) +
                                  " on " + Arch,
                              Done.Log)};
    add(std::move(Found));
  }
  // A test may ignore the status of a program in which there was a fault.
  std::vector<Finding> Faults =
      readErrors(Journals.emplace_back(readIfPresent(Journal).value_or("")),
                 "/", "simulator", Places);
  SmallVector<std::string> Details;
  if (All)
    Details.push_back(formatv("{0} of {1} passed", All - Failed, All));
  if (!Faults.empty())
    Details.push_back(plural(Faults.size(), "report") + " from the simulator");
  Outcome.Steps.push_back(
      {"tests on " + Arch, HasPassed && Faults.empty(), join(Details, ", ")});
  add(std::move(Faults));
}

std::set<FileId> Runner::unbuilt() const {
  // PyTorch compiles copies, and a build that failed has left things out.
  if (Project.isPython() || Compiled.empty() || !Broken.empty())
    return {};
  return findUnbuilt(Result, Request.sources(), Compiled);
}

Expected<Trial> Runner::run() {
  if (Error Problem = findBuild(Result, Request).moveInto(Project)) {
    add({failureWithLog("build", toString(std::move(Problem)), "")});
    Outcome.Steps.push_back({"configured"});
    return std::move(Outcome);
  }
  bool IsFresh = hasOtherSettings(Request);
  if (!IsFresh) {
    Compiled = readCompiled(Request);
  } else {
    // CMake would keep a variable that is no longer given.
    removeFolder(Request.Folder + "/build");
    if (Error Problem = keepSettings(Request))
      return Problem;
  }
  for (const std::string &Folder : {Request.logs(), Project.Folder})
    if (Error Problem = makeFoldersFor(Folder + "/any"))
      return Problem;
  if (Error Problem = lendHistory(Request, Result.Root))
    return Problem;
  if (Error Problem = installRecorder(Request).moveInto(Variables))
    return Problem;
  Variables.merge(Project.variables(Request));
  Expected<bool> IsReady = Project.isPython() ? prepareTorch() : configure();
  if (!IsReady)
    return IsReady.takeError();
  if (!*IsReady)
    return std::move(Outcome);
  if (Error Problem = build())
    return Problem;
  if (Request.CanPortAgain && !Project.isPython())
    if (Error Problem = keepSeenFlags(Request, Result.Root, Runs, IsFresh)
                            .moveInto(Outcome.WantsNewPort))
      return Problem;
  if (!Request.Runs || Outcome.WantsNewPort)
    return std::move(Outcome);

  std::vector<Arguments> Tests = findTests();
  if (Tests.empty()) {
    Outcome.Steps.push_back({"tests", false,
                             "there are no tests to run; turn them on with -D, "
                             "or give a command after `--`"});
    return std::move(Outcome);
  }
  for (const std::string &Arch : Request.Archs)
    test(Tests, Arch);
  addCoverage(Result, Places, Journals, Outcome);
  return std::move(Outcome);
}

} // namespace

Expected<Trial> runTrial(const TrialRequest &Request, const Port &Result,
                         const TrialListener &Listener) {
  Runner Steps(Request, Result, Listener);
  Expected<Trial> Done = Steps.run();
  if (Done)
    Done->Unbuilt = Steps.unbuilt();
  // A parallel build meets its errors in any order.
  if (Done)
    std::ranges::stable_sort(Done->Findings, {}, [](const Finding &Each) {
      return std::pair(Each.Severity != Level::Error, Each.Where);
    });
  return Done;
}

} // namespace wavelift
