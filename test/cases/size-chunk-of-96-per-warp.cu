// RUN: %fixture
// FINDING: remark: '{{.*}}' is pinned to 32-lane warps
// Each warp sums a chunk of 96 items in turns of warpSize, guarded only by the array's end.
#include "check.h"

constexpr int kChunk = 96;

__global__ void chunkSums(const int *in, int *out, int n) {
  int lane = threadIdx.x % warpSize;
  int chunk = blockIdx.x * (blockDim.x / warpSize) + threadIdx.x / warpSize;
  int sum = 0;
  for (int k = 0; k < kChunk; k += warpSize) {
    int i = chunk * kChunk + k + lane;
    if (i < n) sum += in[i];
  }
  for (int offset = warpSize / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (lane == 0) out[chunk] = sum;
}

int main() {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  const int chunks = 8, n = chunks * kChunk - 10;
  auto in = sample<int>(n, 1, 100);
  std::vector<int> want(chunks);
  for (int i = 0; i < n; i++) want[i / kChunk] += in[i];
  Buffer<int> dIn(in), dOut(chunks, -1);
  chunkSums<<<chunks / 4, 4 * prop.warpSize>>>(dIn.ptr, dOut.ptr, n);
  CHECK(cudaGetLastError());
  dOut.expect("sums", want);
  puts("PASS");
}
