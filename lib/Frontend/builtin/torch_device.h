// PyTorch's helpers for kernels, as they are on NVIDIA's GPUs.
#ifndef __WAVELIFT_TORCH_DEVICE_H
#define __WAVELIFT_TORCH_DEVICE_H

#include "torch_tensor.h"

#define C10_WARP_SIZE 32
#define CUDA_KERNEL_ASSERT(test) assert(test)
#define CUDA_KERNEL_LOOP_TYPE(i, n, Index)                                                         \
  for (Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

template <class T> T WARP_SHFL(T, int, int = 32, unsigned = ~0u);
template <class T> T WARP_SHFL_XOR(T, int, int = 32, unsigned = ~0u);
template <class T> T WARP_SHFL_UP(T, unsigned, int = 32, unsigned = ~0u);
template <class T> T WARP_SHFL_DOWN(T, unsigned, int = 32, unsigned = ~0u);
unsigned WARP_BALLOT(int, unsigned = ~0u), ACTIVE_MASK();
void WARP_SYNC(unsigned = ~0u);

template <class T> T gpuAtomicAdd(T *, __wavelift_as<T>);
template <class T> T gpuAtomicMul(T *, __wavelift_as<T>);
template <class T> T gpuAtomicMin(T *, __wavelift_as<T>);
template <class T> T gpuAtomicMax(T *, __wavelift_as<T>);
template <class T> void gpuAtomicAddNoReturn(T *, __wavelift_as<T>);

namespace at::native::cuda_utils {
constexpr int kCUDABlockReduceNumThreads = 512;
struct Block1D;
struct Block2D;
template <class T> T WarpReduceSum(T);
template <class T> T WarpReduceMax(T);
template <class T, class Op> T WarpReduce(T, const Op &);
template <class T, class = Block1D> T BlockReduceSum(T, T *);
template <class T, class = Block1D> T BlockReduceMax(T, T *);
template <class T, class Op, class = Block1D> T BlockReduce(T, const Op &, const T &, T *);
} // namespace at::native::cuda_utils

#endif
