// Keeps an option that names an output file from replacing something else, as
// when a shell's pattern or a forgotten word puts a source in that place.

#ifndef WAVELIFT_OUTPUT_PRODUCTS_H
#define WAVELIFT_OUTPUT_PRODUCTS_H

#include "llvm/Support/Error.h"

namespace wavelift {

enum class Product {
  Binary, ///< A program, an object or an archive.
  /// What a compiler writes as text: preprocessed code, assembly, dependencies.
  CompilerText,
  Page,
  Fixes,
  Trace,
  Completion,
};

/// Fails if the path holds a file that is neither empty nor such a product.
llvm::Error checkReplaceable(llvm::StringRef Path, Product Kind);

} // namespace wavelift

#endif
