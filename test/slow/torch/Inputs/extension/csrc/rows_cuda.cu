#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/DeviceUtils.cuh>
#include <ATen/native/cuda/block_reduce.cuh>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <cooperative_groups.h>
#include <torch/library.h>

// PyTorch's reduction, over a slot for each warp of 32.
template <class T>
__global__ void addRows(at::PackedTensorAccessor32<T, 2> rows, int columns, T *sums) {
  __shared__ float partial[THREADS / 32];
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += THREADS)
    sum += static_cast<float>(rows[blockIdx.x][column]);
  sum = at::native::cuda_utils::BlockReduceSum(sum, partial);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// PyTorch's warp size and shuffle, beside CUDA's ballot and a tile.
__global__ void countPositives(const float *values, int *counts) {
  auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int count = values[index] > 0;
  int voted = __popc(__ballot_sync(0xffffffff, count));
  for (int gap = C10_WARP_SIZE / 2; gap > 0; gap /= 2) count += WARP_SHFL_XOR(count, gap);
  if (tile.thread_rank() == 0) counts[index / C10_WARP_SIZE] = count == voted ? count : -1;
}

static at::Tensor sums(const at::Tensor &rows, int64_t most) {
  c10::cuda::CUDAGuard guard(rows.device());
  at::Tensor result = at::empty({rows.size(0)}, rows.options());
  int columns = std::min(rows.size(1), most);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(rows.scalar_type(), "sums", [&] {
    addRows<<<rows.size(0), THREADS, 0, c10::cuda::getCurrentCUDAStream()>>>(
        rows.packed_accessor32<scalar_t, 2>(), columns, result.data_ptr<scalar_t>());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return result;
}

static at::Tensor positives(const at::Tensor &values) {
  at::Tensor counts = at::empty({values.numel() / at::cuda::warp_size()}, values.options().dtype(at::kInt));
  countPositives<<<values.numel() / THREADS, THREADS>>>(values.data_ptr<float>(), counts.data_ptr<int>());
  return counts;
}

TORCH_LIBRARY_IMPL(rows, CUDA, library) {
  library.impl("sums", sums);
  library.impl("positives", positives);
}
