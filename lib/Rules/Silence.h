// The comments that silence findings: `// wavelift: ignore(rule, ...)`.

#ifndef WAVELIFT_LIB_RULES_SILENCE_H
#define WAVELIFT_LIB_RULES_SILENCE_H

namespace wavelift {

class RuleContext;

/// Reports the comments that silence nothing because they are misspelt.
void reportBadIgnores(RuleContext &Ctx);

} // namespace wavelift

#endif
