#include "first.h"
__global__ void kernel(int *values) { values[threadIdx.x] = first(values[threadIdx.x]); }
cudaError_t spread(int *values) {
  kernel<<<1, 64>>>(values);
  return cudaGetLastError();
}
