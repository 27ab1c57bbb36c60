// The host's warp sizes, and the launches that each of them shapes.

#ifndef WAVELIFT_ANALYSIS_WIDTHSOURCES_H
#define WAVELIFT_ANALYSIS_WIDTHSOURCES_H

#include "HostFlow.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

struct WidthSource {
  enum Kind {
    Attribute, ///< `cudaDeviceGetAttribute(&size, cudaDevAttrWarpSize, d)`
    Property,  ///< `properties.warpSize`
    StandIn,   ///< `int warp_size = 32`
    Repaired,  ///< `wavelift::warp_size()`
  } Is;
  /// The `&size` of an Attribute; else the expression that has the value.
  const Node *Value = nullptr;
  /// The token that names it, or a stand-in's 32.
  Range Where;
  /// The places that hold values which depend on it.
  std::set<Place> Carriers;
  std::set<const HostLaunch *> Launches;
  /// A use of such a value for anything but a launch's shape, or printing.
  std::optional<Note> Doubt;
};

/// A stand-in counts only if it shapes the launch of a kernel with warp code.
std::vector<WidthSource>
findWidthSources(const Program &Code,
                 llvm::function_ref<bool(const Function &)> HasWarpCode);

/// What a function returns, if that is just arithmetic on its parameters, as in
/// a `ceil_div`. Such a function is treated like an operator.
const Node *formulaOf(const Function *F);

/// Whether the node calls the `min` of CUDA or of the standard library.
bool isMinimum(const Node &N);

} // namespace wavelift

#endif
