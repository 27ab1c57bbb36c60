#include "wavelift/Rules/Rules.h"
#include "wavelift/Core/Embedded.h"
#include "wavelift/Rules/RuleContext.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {

ArrayRef<EmbeddedFile> rulePages();

#define WAVELIFT_RULE(Name, Function) void Function(RuleContext &);
#include "Rules.def"
#undef WAVELIFT_RULE

ArrayRef<Rule> allRules() {
  static constexpr Rule Rules[] = {
#define WAVELIFT_RULE(Name, Function) {Name, Function},
#include "Rules.def"
#undef WAVELIFT_RULE
  };
  return Rules;
}

const Rule *findRule(StringRef Name) {
  for (const Rule &Each : allRules())
    if (Each.Name == Name)
      return &Each;
  return nullptr;
}

StringRef Rule::page() const {
  return findEmbedded(rulePages(), (Name + ".md").str()).value_or("");
}

std::string Rule::summary() const {
  std::string Text = page().split("\n\n").second.split("\n\n").first.str();
  replace(Text, '\n', ' ');
  return Text;
}

std::vector<Finding> runRules(const Program &Code,
                              std::vector<Finding> Earlier) {
  RuleContext Context(Code, std::move(Earlier));
  for (const Rule &Each : allRules()) {
    TimeTraceScope Timer(Each.Name);
    if (!Code.options().DisabledRules.contains(Each.Name) &&
        !Code.isCancelled())
      Context.run(Each.Name, Each.Run);
  }
  return Context.takeFindings();
}

} // namespace wavelift
