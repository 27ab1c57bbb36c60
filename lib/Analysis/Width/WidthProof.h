// Shows that a kernel, under one shape of launch, computes the same at 32 and
// at 64 lanes, up to the rounding of its reductions.
//
//   for (int i = lane; i < n; i += warpSize)
//     sum += x[i];                  // the lanes cover 0 to n - 1 once
//   sum = warpSum(sum);             // the partial sums are combined
//   if (lane == 0) out[row] = sum;  // and only then leave the kernel
//
// The kernel is interpreted with its helpers inlined, and each value is Data,
// a Share or Junk (Proof/Value.h). Only these forms give anything but Junk, and
// each file opens with the argument for its own:
//
//   Positions       an index that names an item
//   Value           a function of items, one for each digit of the position
//   Paths           a test of data, a limit, or the choice of the first member
//   Loops           a loop whose test is data
//   DealingLoops    a loop that deals items out to a team
//   Shares          a reduction by one operation in one type
//   WarpIntrinsics  a tree of shuffles, a counted vote, or lane 0's value
//   SharedArrays    a slot for each warp, or for each lane
//   Memory          a store or an atomic update of data, in an order that stays
//
// A kernel in which Junk reaches memory, an address or a loop's test is
// rejected, and so pinned to 32 lanes.
//
// It is taken for granted that the CUDA program has no races and reads nothing
// unset, that sizes and strides are positive and indices do not overflow, and
// that two pointer parameters overlap only where the launch shows it.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_WIDTHPROOF_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_WIDTHPROOF_H

#include "LaunchShape.h"

namespace wavelift {

struct WidthProof {
  std::optional<Note> Obstacle;
  std::set<WidthRepair> Repairs;
  /// The names of the intrinsics and of the uses of `warpSize` that it covers.
  std::set<Range> Sites;
  /// A floating-point reduction, if there is one.
  Range Rounding;
  /// What would be wrong even in code that was meant for HIP. These are found
  /// despite any obstacle.
  Range MaskOfAbsentLanes;
  Range SlotsOfNarrowWarps;
};

WidthProof proveAnyWidth(const Program &Code, const Function &Kernel,
                         const LaunchShape &Shape);

} // namespace wavelift

#endif
