// RUN: %fixture
// FINDING: remark: '{{.*}}' is pinned to 32-lane warps
// A 45 KB array has a column for each lane, so 64 columns would not fit in 64 KB.
#include "check.h"

constexpr int kBins = 360;

__global__ void hues(const int *in, int *out, int perBlock) {
  __shared__ int counts[kBins][32];
  int lane = threadIdx.x;
  for (int b = 0; b < kBins; b++) counts[b][lane] = 0;
  for (int i = lane; i < perBlock; i += warpSize) counts[in[blockIdx.x * perBlock + i]][lane] += 1;
  for (int b = 0; b < kBins; b++) {
    int v = counts[b][lane];
    for (int offset = warpSize / 2; offset > 0; offset /= 2) v += __shfl_down_sync(0xffffffff, v, offset);
    if (lane == 0) out[blockIdx.x * kBins + b] = v;
  }
}

int main() {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  const int blocks = 2, perBlock = 1000;
  auto in = sample<int>(blocks * perBlock, 0, kBins);
  std::vector<int> want(blocks * kBins);
  for (int i = 0; i < blocks * perBlock; i++) want[i / perBlock * kBins + in[i]]++;
  Buffer<int> dIn(in), dOut(blocks * kBins, -1);
  hues<<<blocks, prop.warpSize>>>(dIn.ptr, dOut.ptr, perBlock);
  CHECK(cudaGetLastError());
  dOut.expect("counts", want);
  puts("PASS");
}
