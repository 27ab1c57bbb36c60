// wavelift explain: prints a rule's page, or the list of rules.

#include "Support/CommandLine.h"
#include "wavelift/Core/Suggest.h"
#include "wavelift/Rules/Rules.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace wavelift {
namespace {

struct ExplainLine : CommandLine {
  ExplainLine()
      : CommandLine("explain",
                    {"[RULE]",
                     "Prints the page of the rule that a finding names in "
                     "brackets. Without a rule,\n"
                     "lists them all.",
                     {{"List the rules", "wavelift explain"},
                      {"Read about one", "wavelift explain warp-mask"}}}) {
    for (const Rule &Each : allRules())
      OperandChoices.push_back(Each.Name);
    sort(OperandChoices);
  }
};

int runExplain(ArrayRef<const char *> Arguments) {
  ExplainLine Line;
  if (std::optional<int> Done = Line.parse(Arguments))
    return *Done;
  if (Line.operands().size() > 1)
    return Line.misuse("name one rule at most");
  if (Line.operands().empty()) {
    for (StringRef Name : Line.OperandChoices)
      outs() << left_justify(Name, 18) << ' ' << findRule(Name)->summary()
             << '\n';
    return ExitSuccess;
  }
  StringRef Name = StringRef(Line.operands().front()).trim("[]");
  const Rule *Found = findRule(Name);
  if (!Found)
    return fail(describeUnknown("rule", Name, Line.OperandChoices));
  outs() << Found->page();
  return ExitSuccess;
}

const Command Explain("explain", "Print a rule's page, or list the rules",
                      runExplain, describe<ExplainLine>);

} // namespace
} // namespace wavelift
