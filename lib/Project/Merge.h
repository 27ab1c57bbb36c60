// Merges two descendants of one text, line by line.

#ifndef WAVELIFT_LIB_PROJECT_MERGE_H
#define WAVELIFT_LIB_PROJECT_MERGE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace wavelift {

struct MergedText {
  /// Where the two changed the same lines, it has both between git's markers.
  std::string Text;
  bool HasConflicts = false;
};

MergedText mergeTexts(llvm::StringRef Base, llvm::StringRef Edited,
                      llvm::StringRef Ported);

/// The lines of both texts in their order, for when there is no base.
std::string uniteTexts(llvm::StringRef Old, llvm::StringRef New);

} // namespace wavelift

#endif
