// The comments that silence findings: `// wavelift: ignore(rule, ...)`.

#ifndef WAVELIFT_LIB_RULES_SILENCE_H
#define WAVELIFT_LIB_RULES_SILENCE_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

class RuleContext;

/// A comment that shares a line with code covers that line. One that stands
/// alone covers the statement or directive below it, and `ignore-file` covers
/// the whole file.
bool isSilenced(const Program &Code, llvm::StringRef Rule, Range Where);

/// Reports the comments that silence nothing because they are misspelt.
void reportBadIgnores(RuleContext &Ctx);

} // namespace wavelift

#endif
