// Shows that a kernel, under one shape of launch, computes the same at 32 and
// at 64 lanes, up to the rounding of its reductions.
//
//   for (int i = lane; i < n; i += warpSize)
//     sum += x[i];                  // the lanes cover 0 to n - 1 once
//   sum = warpSum(sum);             // the partial sums are combined
//   if (lane == 0) out[row] = sum;  // and only then leave the kernel
//
// The kernel is interpreted with its helpers inlined. Integers are polynomials
// in the thread's position. Such a value may become an address or data only as
// an item: a number, like `i`, that takes the same values at both widths, each
// once. What a thread gathers from its items is a partial result, and may leave
// the kernel only after those of its whole team have been combined.
//
// So the width decides only which thread handles an item, and nothing that is
// stored depends on that. Whatever has no rule here rejects the kernel, which
// is then pinned to 32 lanes.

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
