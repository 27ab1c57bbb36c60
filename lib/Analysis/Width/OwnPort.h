// Warp code that the project has itself written for AMD, beside its CUDA code.
//
//   #ifdef USE_ROCM
//   #define SWAP(v, d) __shfl_xor(v, d)    // at the hardware's width
//   #else
//   #define SWAP(v, d) __shfl_xor_sync(~0u, v, d)
//   #endif
//
// The parser sees the CUDA arm. A `warpSize` that both arms share must not be
// pinned where the AMD build gets the other.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_OWNPORT_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_OWNPORT_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// The intrinsic or macro that an AMD build gets in place of the intrinsic at
/// the token, if the project has one.
std::optional<TokenRef> findOwnCounterpart(const Program &Code,
                                           TokenRef Intrinsic);

} // namespace wavelift

#endif
