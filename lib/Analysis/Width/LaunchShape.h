// How a launch's grid and block change when the warp size goes from 32 to 64.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_LAUNCHSHAPE_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_LAUNCHSHAPE_H

#include "Host/Polynomial.h"
#include "Host/WidthSources.h"
#include "wavelift/Analysis/WarpDomains.h"

namespace wavelift {

struct LaunchShape {
  enum {
    SameWarps,   ///< Warps of them in a row of the block, at either width.
    SameThreads, ///< At most Threads threads, and so fewer warps at 64 lanes.
    Rescaled,    ///< Fewer warps in each block, and more blocks.
  } Block = SameThreads;
  /// The grid's x extent. The others never change.
  enum {
    SameBlocks,    ///< Or, for Rescaled blocks, the same number of warps.
    CoversThreads, ///< Rounded up to give each of so many items a thread.
    CoversWarps,   ///< Rounded up to give each a warp.
  } Grid = SameBlocks;
  /// Whether blockDim.x is the warp size and blockDim.y counts the warps.
  bool HasWarpRows = false;
  /// Whether there are fewer such rows when the data needs fewer.
  bool FitsRowsToData = false;
  int64_t Warps = 0;
  /// The whole block's at the width where it is largest; 0 if unknown.
  int64_t Threads = 0;
  /// The kernel's parameters that get the warp size.
  std::vector<const Variable *> WidthParameters;
  /// The count that a grid is rounded up from, and the kernel's integer
  /// arguments, in unknowns of the launch's own.
  Polynomial Covered;
  std::vector<std::pair<const Variable *, Polynomial>> Arguments;
  /// Pointer parameters whose arguments are into one array.
  struct Overlap {
    const Variable *First, *Second;
    bool IsExact;
    bool operator==(const Overlap &) const = default;
  };
  std::vector<Overlap> Overlaps;

  bool operator==(const LaunchShape &) const = default;
};

struct LaunchPlan {
  /// Meaningful only without an Obstacle.
  LaunchShape Shape;
  std::optional<Note> Obstacle;
  /// What goes wrong at 64 lanes: a wavefront is half filled, it holds two of
  /// the block's rows, or the block is too large.
  bool IsPartlyFilled = false;
  bool HasNarrowRows = false;
  bool IsTooLarge = false;
  std::vector<WidthRepair> Repairs;
  /// The reads through which the warp size gets into the launch. With 32 in
  /// their place it has CUDA's shape. Empty if they cannot be replaced.
  std::set<Range> WidthReads;
  /// Every expression that went into it.
  std::set<Range> Inputs;
};

LaunchPlan planLaunch(const Program &Code, const HostLaunch &Launch,
                      llvm::ArrayRef<WidthSource> Sources);

} // namespace wavelift

#endif
