// The counts that the summary, the JSON and the page share.

#ifndef WAVELIFT_LIB_REPORT_TOTALS_H
#define WAVELIFT_LIB_REPORT_TOTALS_H

#include "wavelift/Report/Report.h"
#include <map>

namespace wavelift {

struct Counts {
  size_t Changes = 0;
  size_t Remarks = 0;
  size_t Warnings = 0;
  size_t Errors = 0;
  /// The warnings and errors that the port mends.
  size_t Fixable = 0;
};

struct Totals {
  explicit Totals(const Report &Run);

  Counts All;
  std::map<llvm::StringRef, Counts> ByRule;
  size_t FilesRead = 0;
  size_t FilesChanged = 0;
};

llvm::StringRef widthName(KernelWidth::Kind Width);

} // namespace wavelift

#endif
