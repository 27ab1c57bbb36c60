// The host's warp sizes, and the launches that each of them shapes.
//
//   int lanes = properties.warpSize;  // a source, carried by `lanes`
//   k<<<n, 4 * lanes>>>();            // a launch that it shapes
//   buffer.resize(lanes);             // an obstacle to changing it
//
// Each source is followed through HostFlow to every read of every value that is
// computed from it.

#ifndef WAVELIFT_LIB_ANALYSIS_HOST_WIDTHSOURCES_H
#define WAVELIFT_LIB_ANALYSIS_HOST_WIDTHSOURCES_H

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
  /// The locations that hold values which depend on it.
  std::set<Location> Carriers;
  std::set<const HostLaunch *> Launches;
  /// A use of such a value for anything but a launch's shape, or printing.
  std::optional<Note> Obstacle;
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
