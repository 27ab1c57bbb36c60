// Reports the errors that Clang gives and no fix mends.

#ifndef WAVELIFT_LIB_RULES_ANALYSIS_PARSEERRORS_H
#define WAVELIFT_LIB_RULES_ANALYSIS_PARSEERRORS_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Those within the \p Reported ranges have a finding already.
void reportParseErrors(RuleContext &Ctx, llvm::ArrayRef<Range> Reported);

} // namespace wavelift

#endif
