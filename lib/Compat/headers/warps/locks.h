// For code that takes a lock which other lanes of its wavefront may want.
//
//   WAVELIFT_ONE_LANE_AT_A_TIME {
//     while (atomicCAS(lock, 0, 1) != 0) {}
//     ...
//     atomicExch(lock, 0);
//   }
//
// The lanes of a wavefront run in lock step, so the one that wins a lock would
// wait at the end of the loop for those that want it. Here each lane runs the
// whole block before the next one starts. The block must not hold a barrier or a
// warp intrinsic, and nothing may jump out of it.

#ifndef WAVELIFT_LOCKS_H
#define WAVELIFT_LOCKS_H

#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)

#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif

namespace wavelift {
namespace detail {

struct lane_turns {
  unsigned long long waiting = ::__ballot(1);

  __device__ bool is_mine() const { return unsigned(__builtin_ctzll(waiting)) == ::__lane_id(); }
  __device__ void advance() {
    // The compiler may not copy this into branches, so the lanes meet here.
    __builtin_amdgcn_wave_barrier();
    waiting &= waiting - 1;
  }
};

} // namespace detail
} // namespace wavelift

#define WAVELIFT_ONE_LANE_AT_A_TIME                                                                \
  for (::wavelift::detail::lane_turns wavelift_turns; wavelift_turns.waiting != 0;                 \
       wavelift_turns.advance())                                                                   \
    if (!wavelift_turns.is_mine()) {                                                               \
    } else

#else

// NVIDIA's threads, and the host's, make progress by themselves.
#define WAVELIFT_ONE_LANE_AT_A_TIME

#endif
#endif
