// Debian has HIP's NVIDIA back end only in version 5.7, which lacks these names
// and overloads of later ones.

#include <hip/hip_runtime_api.h>

#if HIP_VERSION_MAJOR < 6
#define hipStreamLegacy cudaStreamLegacy
#define ihipStream_t CUstream_st
#define ihipEvent_t CUevent_st

#define WAVELIFT_AS_CUDA(name, ...) hipCUDAErrorTohipError(name(__VA_ARGS__))
#define hipHostAlloc(...) WAVELIFT_AS_CUDA(cudaHostAlloc, __VA_ARGS__)
#define hipLaunchKernel(...) WAVELIFT_AS_CUDA(cudaLaunchKernel, __VA_ARGS__)
#define hipMallocAsync(...) WAVELIFT_AS_CUDA(cudaMallocAsync, __VA_ARGS__)
#define hipMemcpyFromSymbol(...)                                               \
  WAVELIFT_AS_CUDA(cudaMemcpyFromSymbol, __VA_ARGS__)
#endif
