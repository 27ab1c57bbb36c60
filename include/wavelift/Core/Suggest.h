// Errors about misspelt names.

#ifndef WAVELIFT_CORE_SUGGEST_H
#define WAVELIFT_CORE_SUGGEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace wavelift {

/// "unknown KIND 'NAME'", then the nearest known name, or else all of them.
std::string describeUnknown(llvm::StringRef Kind, llvm::StringRef Name,
                            llvm::ArrayRef<llvm::StringRef> Known);

} // namespace wavelift

#endif
