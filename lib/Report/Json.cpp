// The JSON report. Its keys are documented in docs/reports.md; removing one or
// changing its meaning needs a new version.

#include "llvm/Support/JSON.h"
#include "Totals.h"
#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Positions.h"

using namespace llvm;

namespace wavelift {

constexpr int JsonVersion = 1;

static json::Object located(const Report &Run, Range Where, json::Object Rest) {
  if (!Where)
    return Rest;
  LineColumn Begin = Run.file(Where).locate(Where.Begin);
  LineColumn End = Run.file(Where).locate(Where.End);
  Rest["file"] = validUtf8(Run.pathOf(Where));
  Rest["line"] = Begin.Line;
  Rest["column"] = Begin.Column;
  Rest["endLine"] = End.Line;
  Rest["endColumn"] = End.Column;
  return Rest;
}

static json::Array pathsOf(ArrayRef<GeneratedFile> Files) {
  json::Array Paths;
  for (const GeneratedFile &Each : Files)
    Paths.push_back(validUtf8(Each.Path));
  return Paths;
}

static json::Value fixOf(const Report &Run, const Finding &Each) {
  if (!Each.Remedy)
    return nullptr;
  Changes Made = Run.ChangesOf(Each);
  json::Array Edits;
  for (ArrayRef<Edit> InFile : splitByFile(Made.Edits))
    for (const Edit &One : joinEdits(Run.file(InFile.front().Where), InFile))
      Edits.push_back(
          located(Run, One.Where, json::Object{{"text", validUtf8(One.Text)}}));
  return json::Object{{"title", validUtf8(Each.Remedy->Title)},
                      {"safety", Each.hasSafeFix() ? "safe" : "needs-review"},
                      {"applied", Run.isFixed(Each)},
                      {"bothVendors", Each.Remedy->BothVendors},
                      {"edits", std::move(Edits)},
                      {"supportFiles", pathsOf(Made.Files)}};
}

static json::Value findingOf(const Report &Run, const Finding &Each) {
  json::Array Notes;
  for (const Note &Aside : Each.Notes)
    Notes.push_back(located(
        Run, Aside.Where, json::Object{{"message", validUtf8(Aside.Message)}}));
  return located(Run, Each.Where,
                 json::Object{{"rule", Each.Rule},
                              {"level", levelName(Each.Severity)},
                              {"message", validUtf8(Each.Message)},
                              {"notes", std::move(Notes)},
                              {"fix", fixOf(Run, Each)}});
}

static json::Value kernelOf(const Report &Run, const KernelWidth &Kernel) {
  json::Value Cause = nullptr;
  if (Kernel.Cause)
    Cause = located(Run, Kernel.Cause, {});
  return located(Run, Kernel.Where,
                 json::Object{{"name", validUtf8(Kernel.Name)},
                              {"width", widthName(Kernel.Is)},
                              {"reason", validUtf8(Kernel.Reason)},
                              {"cause", std::move(Cause)}});
}

static json::Object countsOf(const Counts &Sum) {
  return json::Object{{"errors", Sum.Errors},
                      {"warnings", Sum.Warnings},
                      {"remarks", Sum.Remarks},
                      {"changes", Sum.Changes},
                      {"fixable", Sum.Fixable}};
}

static json::Value summaryOf(const Report &Run) {
  Totals Sum(Run);
  json::Object Rules, Summary = countsOf(Sum.All);
  for (const auto &[Rule, OfRule] : Sum.ByRule)
    Rules[Rule] = countsOf(OfRule);
  Summary["rules"] = std::move(Rules);
  Summary["files"] = Sum.FilesRead;
  Summary["changedFiles"] = Sum.FilesChanged;
  Summary["baselined"] = Run.Baselined;
  return Summary;
}

void printJson(const Report &Run, raw_ostream &OS) {
  json::OStream Out(OS, 2);
  Out.object([&] {
    Out.attribute("version", JsonVersion);
    Out.attribute("tool",
                  json::Object{{"name", "wavelift"}, {"version", Run.Version}});
    Out.attributeArray("findings", [&] {
      for (const Finding *Each : Run.shown())
        Out.value(findingOf(Run, *Each));
    });
    Out.attributeArray("kernels", [&] {
      for (const KernelWidth &Kernel : Run.Result.Kernels)
        Out.value(kernelOf(Run, Kernel));
    });
    Out.attribute("libraries", json::Array(Run.Result.Libraries));
    Out.attribute("supportFiles", pathsOf(Run.Result.Applied.Files));
    Out.attribute("summary", summaryOf(Run));
    if (!Run.Steps.empty())
      Out.attributeArray("steps", [&] {
        for (const StepResult &Each : Run.Steps)
          Out.value(json::Object{{"name", Each.Name},
                                 {"passed", Each.HasPassed},
                                 {"detail", validUtf8(Each.Detail)}});
      });
  });
  OS << '\n';
}

} // namespace wavelift
