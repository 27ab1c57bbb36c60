#include "Reporting.h"
#include "wavelift/Project/Baseline.h"
#include "wavelift/Rules/Rules.h"
#include "wavelift/Testing/Trial.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {

Report makeReport(const Port &Result, bool AppliesFixes) {
  Report Run(Result);
  Run.AppliesFixes = AppliesFixes;
  Run.Folder = currentFolder();
  Run.Version = version();
  for (const Rule &Each : allRules())
    Run.Rules.push_back({Each.Name.str(), Each.summary(), Each.page().str()});
  return Run;
}

void printToStderr(const Report &Run,
                   void (*Print)(const Report &, raw_ostream &)) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS.enable_colors(wantsColour(errs()));
  Print(Run, OS);
  errs() << Text;
}

void reportForCompiler(const Port &Result, bool ShowsWarnings) {
  Report Run = makeReport(Result, /*AppliesFixes=*/true);
  erase_if(Run.Findings, [&](const Finding *Each) {
    return Each->Severity < (ShowsWarnings ? Level::Warning : Level::Error);
  });
  printToStderr(Run, printText);
}

constexpr StringLiteral ClearLine = "\r\033[K";

static void showProgress(size_t Done, size_t Total, StringRef Path) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << ClearLine << '[' << Done << '/' << Total << "] ";
  OS.write_escaped(sys::path::filename(Path).take_front(60));
  errs() << Text;
}

Error ReportedRun::analyseAndTrace(const ProjectOptions &Options) {
  if (!Line.Trace)
    return portProject(Options).moveInto(Result);
  timeTraceProfilerInitialize(/*TimeTraceGranularity=*/0, "wavelift");
  Error Problem = portProject(Options).moveInto(Result);
  SmallString<0> Events;
  raw_svector_ostream OS(Events);
  timeTraceProfilerWrite(OS);
  timeTraceProfilerCleanup();
  return joinErrors(std::move(Problem), writeFile(Line.Trace.value(), Events));
}

Error ReportedRun::analyse(ProjectOptions Options) {
  std::optional<Baseline> Accepted;
  if (!Chosen.Baseline.empty())
    if (Error Problem = Baseline::read(Chosen.Baseline).moveInto(Accepted))
      return Problem;
  bool ShowsProgress = !Line.Quiet && errs().has_colors();
  if (ShowsProgress)
    Options.OnProgress = showProgress;
  Options.DescribesEachFix = Chosen.Format == ReportFormat::Json ||
                             Chosen.Format == ReportFormat::Sarif;
  Error Problem = analyseAndTrace(Options);
  if (ShowsProgress)
    errs() << ClearLine;
  if (Problem)
    return Problem;

  Run.emplace(makeReport(port(), AppliesFixes));
  Run->IsDualStyle = Options.Port.Spelling == Style::Dual ||
                     is_contained(port().Libraries, "torch");
  if (Accepted) {
    DenseSet<const Finding *> Old = Accepted->match(port());
    erase_if(Run->Findings,
             [&](const Finding *Each) { return Old.contains(Each); });
    Run->Baselined = Old.size();
  }
  return Error::success();
}

void ReportedRun::excuse(const std::set<FileId> &Files) {
  for (Finding &Each : Result.Findings)
    if (Each.Severity == Level::Error && Files.contains(Each.Where.File))
      Each.Severity = Level::Remark;
}

void ReportedRun::addTrial(std::vector<Finding> Findings,
                           std::vector<StepResult> Steps) {
  FromTrial = std::move(Findings);
  append_range(Run->Findings, make_pointer_range(FromTrial));
  Run->Steps = std::move(Steps);
}

void ReportedRun::printFindings() const {
  Report Printed = *Run;
  if (!Run->Steps.empty() && Chosen.Format == ReportFormat::Text)
    erase_if(Printed.Findings, [](const Finding *Each) {
      return Each->Severity < Level::Error && Each->Rule != CoverageRule;
    });
  if (Line.Quiet)
    erase_if(Printed.Findings, [](const Finding *Each) {
      return Each->Severity == Level::Remark;
    });
  switch (Chosen.Format) {
  case ReportFormat::Text:
    return printToStderr(Printed, printText);
  case ReportFormat::Json:
    return printJson(Printed, outs());
  case ReportFormat::Sarif:
    return printSarif(Printed, outs());
  case ReportFormat::GitHub:
    // Annotations name files from the top of the checkout, wherever a step
    // runs.
    if (SmallString<128> Top;
        const char *Name = std::getenv("GITHUB_WORKSPACE"))
      if (!sys::fs::real_path(Name, Top))
        Printed.Folder = Top.str();
    return printGitHub(Printed, outs());
  }
}

/// clang-apply-replacements cannot add files, so those go beside the YAML.
Error ReportedRun::exportFixes() const {
  std::string Path = Line.ExportFixes.value(), Yaml;
  raw_string_ostream OS(Yaml);
  for (FileId Id : printReplacements(*Run, OS))
    errs() << "clang-apply-replacements cannot edit '" << Run->pathOf({Id})
           << "', so its fixes are left to `wavelift port`.\n";
  if (Error Problem = writeFile(Path, Yaml, limitForReport(port(), Path)))
    return Problem;
  std::vector<GeneratedFile> Files = placeBeside(Path, port().Applied.Files);
  if (Error Problem = addFiles(Files))
    return Problem;
  if (!Files.empty() && !Line.Quiet)
    errs() << "Wrote " << plural(Files.size(), "support file") << " beside '"
           << Path << "'; the fixed code needs them.\n";
  return Error::success();
}

Error ReportedRun::report() {
  printFindings();
  outs().flush();
  if (!Line.Quiet)
    printToStderr(*Run, printSummary);
  if (Line.Page) {
    std::string Html;
    raw_string_ostream OS(Html);
    printHtml(*Run, OS);
    if (Error Problem = writeFile(Line.Page.value(), Html,
                                  limitForReport(port(), Line.Page.value())))
      return Problem;
  }
  return Line.ExportFixes ? exportFixes() : Error::success();
}

int ReportedRun::exitCode(Level Default) const {
  auto Fails = [&](const Finding *Each) {
    bool IsReviewed = !Each->hasSafeFix() && Run->isFixed(*Each);
    return Each->Severity >= Chosen.FailOn.value_or(Default) && !IsReviewed;
  };
  return !Chosen.NeverFails && any_of(Run->Findings, Fails) ? ExitFindings
                                                            : ExitSuccess;
}

} // namespace wavelift
