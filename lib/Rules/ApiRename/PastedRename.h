// The part of api-rename for names that macros paste together.

#ifndef WAVELIFT_LIB_RULES_APIRENAME_PASTEDRENAME_H
#define WAVELIFT_LIB_RULES_APIRENAME_PASTEDRENAME_H

#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// Returns the tokens that are parts of such names, and no names themselves.
std::set<TokenRef> renamePastedNames(RuleContext &Ctx);

} // namespace wavelift

#endif
