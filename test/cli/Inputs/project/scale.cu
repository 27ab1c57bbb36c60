#include "tuning.h"
#include <cuda_runtime.h>

__global__ void total(int *out) {
  int v = threadIdx.x;
  for (int step = warpSize / 2; step > 0; step /= 2)
    v += __shfl_down_sync(0xffffffff, v, step);
  if (threadIdx.x == 0)
    *out = v;
}

void launch(int *out) {
  total<<<1, 32>>>(out);
  cudaDeviceSynchronize();
}
