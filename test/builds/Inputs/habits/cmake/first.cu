#include "first.h"
#include <nvtx3/nvToolsExt.h>
__global__ void kernel(int *values) { values[threadIdx.x] = first(values[threadIdx.x]); }
cudaError_t spread(int *values) {
  nvtxMarkA("spread");
  kernel<<<1, 64>>>(values);
  return cudaGetLastError();
}
