#pragma once

// Gives each lane its warp's sum. All of it takes a warp to have 32 lanes.
__device__ inline int warpSum(int value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return __shfl_sync(0xffffffff, value, 0);
}

// Leaves the sum in partial[0]. The last steps count on a warp running in lock
// step, with no barrier.
__device__ inline void blockSum(int *partial) {
  const unsigned t = threadIdx.x;
  for (unsigned half = blockDim.x / 2; half > 32; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  volatile int *last = partial;
  if (t < 32) {
    last[t] += last[t + 32];
    last[t] += last[t + 16];
    last[t] += last[t + 8];
    last[t] += last[t + 4];
    last[t] += last[t + 2];
    last[t] += last[t + 1];
  }
}
