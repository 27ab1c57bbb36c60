#include "Reporting.h"
#include "wavelift/Rules/Rules.h"
#include "llvm/Support/Path.h"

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

constexpr StringLiteral ClearLine = "\r\033[K";

static void showProgress(size_t Done, size_t Total, StringRef Path) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << ClearLine << '[' << Done << '/' << Total << "] ";
  OS.write_escaped(sys::path::filename(Path).take_front(60));
  errs() << Text;
}

Error ReportedRun::analyse(ProjectOptions Options) {
  bool ShowsProgress = !Line.Quiet && errs().has_colors();
  if (ShowsProgress)
    Options.OnProgress = showProgress;
  Error Problem = portProject(Options).moveInto(Result);
  if (ShowsProgress)
    errs() << ClearLine;
  if (Problem)
    return Problem;
  Run.emplace(makeReport(Result, AppliesFixes));
  Run->IsDualStyle = Options.Port.Spelling == Style::Dual;
  return Error::success();
}

Error ReportedRun::report() {
  Report Printed = *Run;
  if (Line.Quiet)
    erase_if(Printed.Findings, [](const Finding *Each) {
      return Each->Severity == Level::Remark;
    });
  printToStderr(Printed, printText);
  if (!Line.Quiet)
    printToStderr(Printed, printSummary);
  return Error::success();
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
