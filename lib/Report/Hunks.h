// Turns edits into changed lines. The edits say where the changes are, so this
// takes linear time and needs no search for a common subsequence.

#ifndef WAVELIFT_LIB_REPORT_HUNKS_H
#define WAVELIFT_LIB_REPORT_HUNKS_H

#include "wavelift/Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavelift {

struct HunkLine {
  char Mark;        ///< ' ', '-' or '+'.
  std::string Text; ///< With its line end, if it has one.
};

struct Hunk {
  /// The numbers of the first lines, from 1.
  unsigned OldLine = 1;
  unsigned NewLine = 1;
  std::vector<HunkLine> Lines;
};

/// The edits are sorted, do not overlap, and are all in the file.
std::vector<Hunk> hunksOf(const SourceFile &File, llvm::ArrayRef<Edit> Edits,
                          unsigned Context);

/// One hunk that replaces all of a text.
Hunk replacementHunk(llvm::StringRef Old, llvm::StringRef New);

} // namespace wavelift

#endif
