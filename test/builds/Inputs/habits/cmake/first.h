#pragma once
#include <cuda_runtime.h>
#ifdef __CUDACC__
__device__ inline int first(int value) { return __shfl_sync(0xffffffff, value, 0); }
#endif
cudaError_t spread(int *values);
