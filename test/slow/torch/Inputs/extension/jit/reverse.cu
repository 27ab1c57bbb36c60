#include <ATen/core/Tensor.h>
#include <torch/library.h>

__global__ void reverseWarps(long *values) {
  values[threadIdx.x] = __shfl_sync(0xffffffff, values[threadIdx.x], 31 - threadIdx.x % 32);
}

TORCH_LIBRARY(jit, library) {
  library.def("reverse", [](at::Tensor values) { reverseWarps<<<1, values.numel()>>>(values.data_ptr<long>()); });
}
