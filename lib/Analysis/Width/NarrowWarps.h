// Signs that HIP code, which need not be shown right, still assumes 32 lanes.
//
//   unsigned votes = __ballot(p);  // a fault: the mask is cut to 32 bits
//   int lane = threadIdx.x % 32;   // only a sign, unless it meets warpSize
//
// One walk over a domain's functions keeps the first sign of each kind, and
// WarpDomains weighs them.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_NARROWWARPS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_NARROWWARPS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

struct WidthSigns {
  /// What is wrong whatever the rest of the code does.
  std::optional<Note> Fault;
  /// A thread's index that is split, or a reduction that starts, at 32 lanes.
  Range Splits32;
  /// The same at 64, or a test of the width: the code was written for AMD.
  Range Knows64;
  /// An operation whose meaning changes with the width.
  Range FollowsHardware;
  Range FullMask;
  Range WarpSize;
  /// A vote with a full mask, which is how CUDA spells one.
  Range WidenedVote;
};

WidthSigns findWidthSigns(llvm::ArrayRef<const Function *> Functions);

/// The intrinsics, other than the \p Parsed ones, whose tokens show a 32-bit
/// mask of all lanes; and the uses of `warpSize` in the same macros.
std::map<TokenRef, Note> findUnparsedNarrowMasks(const Program &Code,
                                                 const std::set<Range> &Parsed);

} // namespace wavelift

#endif
