// Which of a project's kernels its tests have launched.

#ifndef WAVELIFT_LIB_TESTING_COVERAGE_H
#define WAVELIFT_LIB_TESTING_COVERAGE_H

#include "Origins.h"
#include "wavelift/Testing/Trial.h"

namespace wavelift {

/// Adds the row on kernels, and a finding for each that was changed and never
/// launched. \p Journals has the simulator's journal of each processor.
void addCoverage(const Port &Result, const Origins &Places,
                 llvm::ArrayRef<std::string> Journals, Trial &Outcome);

} // namespace wavelift

#endif
