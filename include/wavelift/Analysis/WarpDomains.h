// Which warp width each piece of code runs at.

#ifndef WAVELIFT_ANALYSIS_WARPDOMAINS_H
#define WAVELIFT_ANALYSIS_WARPDOMAINS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Port.h"

namespace wavelift {

struct WarpDomains {
  /// The warp intrinsics, the uses of `warpSize` on the device and the host's
  /// reads of the warp size that keep the hardware's width, by the position of
  /// their name. All others are pinned to 32 lanes.
  std::set<TokenRef> Native;
  std::vector<KernelWidth> Kernels;
};

WarpDomains findWarpDomains(const Program &Code);

/// The warp intrinsics of CUDA. Each has a pinned form in wavelift/warp.h, with
/// `wavelift::` in place of the leading underscores.
llvm::ArrayRef<llvm::StringRef> warpIntrinsics();

} // namespace wavelift

#endif
