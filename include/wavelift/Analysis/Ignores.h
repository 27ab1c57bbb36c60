// The comments that silence findings: `// wavelift: ignore(rule, ...)`.

#ifndef WAVELIFT_ANALYSIS_IGNORES_H
#define WAVELIFT_ANALYSIS_IGNORES_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// One that shares a line with code covers that line. One that stands alone
/// covers the statement or directive below it, and `ignore-file` the whole
/// file.
struct Ignore {
  Range Comment;
  Range Covers;
  /// Empty if the comment is malformed.
  llvm::SmallVector<llvm::StringRef, 1> Rules;
};

/// By file. For Program::facts.
std::vector<std::vector<Ignore>> findIgnores(const Program &Code);

bool isSilenced(const Program &Code, llvm::StringRef Rule, Range Where);

} // namespace wavelift

#endif
