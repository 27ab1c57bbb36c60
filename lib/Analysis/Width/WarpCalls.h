// Calls of the warp intrinsics, and their masks.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_WARPCALLS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_WARPCALLS_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// Whether the node calls one of warpIntrinsics().
bool isWarpCall(const Node &N);
/// The mask that such a call takes, if it takes one.
const Node *maskOf(const Node &Call);
/// Whether the expression is a constant with all of 32 or 64 bits set.
bool isFullMask(const Node &Mask);
/// Whether a mask has 64 bits when it is compiled for AMD.
bool isWideMask(const Node &Mask);

} // namespace wavelift

#endif
