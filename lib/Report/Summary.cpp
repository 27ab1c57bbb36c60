// The closing summary. It never spells a level with a colon after it, or a rule
// in brackets, so that tools which scan for findings do not take it for one.

#include "Totals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace wavelift {

static std::string describe(const Counts &Sum, bool AppliesFixes) {
  SmallVector<std::string> Parts;
  for (auto [Count, Noun] : {std::pair(Sum.Errors, "error"),
                             {Sum.Warnings, "warning"},
                             {Sum.Remarks, "remark"},
                             {Sum.Changes, "mechanical change"}})
    if (Count)
      Parts.push_back(plural(Count, Noun));
  std::string Text = Parts.empty() ? "no findings" : join(Parts, ", ");
  if (Sum.Fixable)
    Text += "; " + utostr(Sum.Fixable) + (AppliesFixes ? " fixed" : " fixable");
  return Text;
}

static void printSharedFixes(const Report &Run, raw_ostream &OS) {
  StringRef Heading = "These fixes change the NVIDIA build too:\n";
  for (const Finding &Each : Run.Result.Findings) {
    if (!Each.Where || !Run.isFixed(Each) || !Each.Remedy->BothVendors)
      continue;
    OS << std::exchange(Heading, "") << "  " << Run.pathOf(Each.Where) << ':'
       << Run.file(Each.Where).locate(Each.Where.Begin).Line << "  "
       << Each.Remedy->Title << " (" << Each.Rule << ")\n";
  }
}

static void printSteps(const Report &Run, raw_ostream &OS) {
  for (const StepResult &Each : Run.Steps) {
    OS << "  " << left_justify(Each.Name, 18) << ' ';
    OS.changeColor(Each.HasPassed ? raw_ostream::GREEN : raw_ostream::RED, true)
        << (Each.HasPassed ? "ok" : "FAILED");
    OS.resetColor();
    if (!Each.Detail.empty())
      OS.indent(Each.HasPassed ? 6 : 2) << Each.Detail;
    OS << '\n';
  }
}

void printSummary(const Report &Run, raw_ostream &OS) {
  if (!Run.Steps.empty())
    return printSteps(Run, OS);
  Totals Sum(Run);
  if (Run.IsDualStyle)
    printSharedFixes(Run, OS);
  for (const auto &[Rule, OfRule] : Sum.ByRule)
    OS << "  " << left_justify(Rule, 18) << ' '
       << describe(OfRule, Run.AppliesFixes) << '\n';
  OS.changeColor(raw_ostream::SAVEDCOLOR, true)
      << (Run.AppliesFixes ? "Ported " : "Checked ")
      << plural(Sum.FilesRead, "file");
  if (Run.AppliesFixes)
    OS << " (" << Sum.FilesChanged << " changed, "
       << Run.Result.Applied.Files.size() << " added)";
  OS << ": " << describe(Sum.All, Run.AppliesFixes);
  if (Run.Baselined)
    OS << "; " << Run.Baselined << " more in the baseline";
  OS.resetColor() << ".\n";
}

} // namespace wavelift
