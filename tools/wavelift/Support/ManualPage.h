// wavelift(1), made from the commands' own help.

#ifndef WAVELIFT_TOOLS_SUPPORT_MANUALPAGE_H
#define WAVELIFT_TOOLS_SUPPORT_MANUALPAGE_H

#include "llvm/Support/raw_ostream.h"

namespace wavelift {

void printManualPage(llvm::raw_ostream &OS);

} // namespace wavelift

#endif
