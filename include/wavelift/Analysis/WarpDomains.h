// Which warp width each piece of code runs at.
//
// Kernels, the helpers that they call, their launches and the host's values
// that carry a warp size form a domain, and a domain has one width.

#ifndef WAVELIFT_ANALYSIS_WARPDOMAINS_H
#define WAVELIFT_ANALYSIS_WARPDOMAINS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/ApiMap/Intrinsics.h"
#include "wavelift/Core/Port.h"

namespace wavelift {

/// A place where a native domain still has CUDA's 32 lanes built in.
struct WidthRepair {
  enum Kind {
    FullMask,   ///< A 32-bit mask of all lanes.
    MaskType,   ///< The type of a variable that holds a mask.
    MaskCount,  ///< The name of a 32-bit `__popc` of a ballot.
    LaneArray,  ///< The extent of an array with a slot for each lane.
    WarpArray,  ///< One with too few slots for Count 32-lane warps.
    StandIn,    ///< The 32 that initialises a host's stand-in for the query.
    BlockWarps, ///< Count warps per block, which do not fit at 64 lanes.
    KeptShape, ///< A warp size in the launch of a kernel that has no warp code.
  } Is;
  Range Where;
  int64_t Count = 0;
  /// For BlockWarps, the grids that must grow as the blocks shrink.
  std::set<Range> Grids;

  auto operator<=>(const WidthRepair &) const = default;
};

/// A domain that has a kernel and is written against the warp size.
struct WarpDomain {
  bool IsNative = false;
  bool IsHip = false;
  /// Its first kernel that has warp code.
  Range Where;
  std::string Kernel;
  /// For a pinned one, what pinned it.
  Note Cause;
  /// For a native one, a floating-point reduction across lanes, if it has any.
  Range Rounding;
};

/// HIP code that keeps a vote's result, and never asks how many lanes vote.
struct SuspectDomain {
  Range Vote;
  /// The names of all its warp intrinsics.
  std::vector<TokenRef> Sites;
};

struct WarpDomains {
  /// The warp intrinsics, the uses of `warpSize` on the device and the host's
  /// reads of the warp size that keep the hardware's width, by the position of
  /// their name. All others are pinned to 32 lanes.
  std::set<TokenRef> Native;
  /// For each site in HIP code that is pinned, what shows that it assumes 32.
  std::map<TokenRef, Note> Causes;
  /// The HIP domains that may assume 32 lanes, though nothing shows it.
  std::vector<SuspectDomain> Suspects;
  /// Pinned warp sizes, each with the project's own code for AMD that it meets
  /// in some builds.
  std::map<Range, Range> Mixed;
  std::vector<WarpDomain> Domains;
  std::set<WidthRepair> Repairs;
  std::vector<KernelWidth> Kernels;
};

WarpDomains findWarpDomains(const Program &Code);

} // namespace wavelift

#endif
