// In dual style, the qualified names of Thrust's CUDA back end are aliases.
// REQUIRES: rocm
// RUN: %fixture --style=dual --text-only
// RUN: %hip-syntax --cuda-host-only -w -I%t/dual -I%t/dual/wavelift/forward \
// RUN:   --include=%t/dual/wavelift/cuda_to_hip.h %t/dual/api-signature-thrust.cu

#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

auto policy(cudaStream_t stream) { return thrust::cuda::par.on(stream); }
// DUAL: thrust::cuda::par.on(stream)
auto unsynchronised = thrust::system::cuda::par_nosync;
void fail(cudaError_t status) { throw thrust::system_error(status, thrust::cuda_category()); }
