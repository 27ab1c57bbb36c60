// Merges two descendants of one text, line by line.

#ifndef WAVELIFT_LIB_OUTPUT_MERGE_H
#define WAVELIFT_LIB_OUTPUT_MERGE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace wavelift {

struct MergedText {
  /// Where the two changed the same lines, it has both between git's markers.
  std::string Text;
  bool HasConflicts = false;
  /// The edited side of those places.
  std::string Clashing;
};

MergedText mergeTexts(llvm::StringRef Base, llvm::StringRef Edited,
                      llvm::StringRef Ported);

/// The same for files in any encoding; nothing if one of them is not text.
std::optional<MergedText> mergeFiles(llvm::StringRef Base,
                                     llvm::StringRef Edited,
                                     llvm::StringRef Ported);
/// Whether the file still has the markers of a conflict from mergeTexts.
bool hasConflictMarkers(llvm::StringRef Bytes);

/// The lines of both texts in their order, for when there is no base.
std::string uniteTexts(llvm::StringRef Old, llvm::StringRef New);

} // namespace wavelift

#endif
