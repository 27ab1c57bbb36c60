// The parts of the page's data that show diffs.

#ifndef WAVELIFT_LIB_REPORT_HTMLCHANGES_H
#define WAVELIFT_LIB_REPORT_HTMLCHANGES_H

#include "wavelift/Report/Report.h"
#include "llvm/Support/JSON.h"

namespace wavelift {

/// Each changed file with its hunks, and each hunk with its reasons.
llvm::json::Array describeChangedFiles(const Report &Run);
/// The hunks of a fix that the port does not apply.
llvm::json::Array describeOfferedFix(const Report &Run, const Finding &Each);

} // namespace wavelift

#endif
