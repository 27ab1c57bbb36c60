// __syncthreads_count, _and and _or for blocks in which some threads may have
// returned. As in CUDA, those take no part. ROCm's own need every wavefront of the
// block, and the first lane of each.

#ifndef WAVELIFT_BLOCK_VOTES_H
#define WAVELIFT_BLOCK_VOTES_H

#if defined(__HIP__) || defined(__HIPCC_RTC__)
#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif

namespace wavelift {

__device__ inline int syncthreads_count(int predicate) {
  __shared__ int count;
  // Any thread may be the only one left, so all of them clear it.
  count = 0;
  __syncthreads();
  const unsigned long long votes = ::__ballot(predicate);
  if (predicate && unsigned(__builtin_ctzll(votes)) == ::__lane_id())
    atomicAdd(&count, __builtin_popcountll(votes));
  __syncthreads();
  const int total = count;
  __syncthreads();
  return total;
}
__device__ inline int syncthreads_or(int predicate) { return syncthreads_count(predicate) != 0; }
__device__ inline int syncthreads_and(int predicate) { return syncthreads_count(!predicate) == 0; }

} // namespace wavelift

#elif defined(__CUDACC__)

namespace wavelift {

__device__ inline int syncthreads_count(int predicate) { return __syncthreads_count(predicate); }
__device__ inline int syncthreads_or(int predicate) { return __syncthreads_or(predicate); }
__device__ inline int syncthreads_and(int predicate) { return __syncthreads_and(predicate); }

} // namespace wavelift

#endif
#endif
