// The list of rules, and running them all.

#ifndef WAVELIFT_RULES_RULES_H
#define WAVELIFT_RULES_RULES_H

#include "wavelift/Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavelift {

class Program;
class RuleContext;

struct Rule {
  llvm::StringRef Name;
  void (*Run)(RuleContext &);

  /// Its page in docs/rules, and that page's opening paragraph on one line.
  llvm::StringRef page() const;
  std::string summary() const;
};

/// In the order in which they run.
llvm::ArrayRef<Rule> allRules();
const Rule *findRule(llvm::StringRef Name);

/// The findings of the enabled rules, in the order in which their fixes apply.
/// They follow the \p Earlier ones, which the rules may read.
std::vector<Finding> runRules(const Program &Code,
                              std::vector<Finding> Earlier = {});

} // namespace wavelift

#endif
