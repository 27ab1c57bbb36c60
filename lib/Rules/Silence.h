// The comments that silence findings: `// wavelift: ignore(rule, ...)`.

#ifndef WAVELIFT_LIB_RULES_SILENCE_H
#define WAVELIFT_LIB_RULES_SILENCE_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// A comment covers the line that it ends, or else the line below it.
bool isSilenced(const Program &Code, llvm::StringRef Rule, Range Where);

} // namespace wavelift

#endif
