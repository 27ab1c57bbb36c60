// Splits a program into the parts that must agree on a warp width.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_DOMAINPARTS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_DOMAINPARTS_H

#include "Host/WidthSources.h"

namespace wavelift {

struct DomainParts {
  /// With all instances and copies, and the kernels that only a launch ties in.
  std::vector<const Function *> Functions;
  /// Those that have warp code, in themselves or in their helpers.
  llvm::DenseSet<const Function *> WithWarpCode;
  /// The names of its intrinsics and of its uses of `warpSize` on the device.
  std::set<Range> Sites;
  std::vector<WidthSource> Sources;
};

std::vector<DomainParts> findDomainParts(const Program &Code);

} // namespace wavelift

#endif
