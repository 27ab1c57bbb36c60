// Reading JSON that others wrote.

#ifndef WAVELIFT_CORE_JSON_H
#define WAVELIFT_CORE_JSON_H

#include "llvm/Support/JSON.h"

namespace wavelift {

/// Like json::parse, which recurses, but refuses nesting that would exhaust the
/// stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

} // namespace wavelift

#endif
