// RUN: %fixture
// FINDING: remark: '{{.*}}' is pinned to 32-lane warps
// "All lanes agree" is written as __popc(ballot) == 32, with idle lanes voting yes.
#include "check.h"

constexpr int kDims = 12;

__global__ void insideBox(const int *points, int *inside, int limit) {
  int lane = threadIdx.x % warpSize;
  int point = blockIdx.x * (blockDim.x / warpSize) + threadIdx.x / warpSize;
  bool ok = true;
  if (lane < kDims) ok = points[point * kDims + lane] < limit;
  unsigned votes = __ballot_sync(0xffffffff, ok);
  if (lane == 0) inside[point] = __popc(votes) == 32;
}

int main() {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  const int count = 16, limit = 95;
  auto in = sample<int>(count * kDims, 0, 100);
  std::vector<int> want(count, 1);
  for (int i = 0; i < count * kDims; i++) want[i / kDims] &= in[i] < limit;
  Buffer<int> dIn(in), dOut(count, -1);
  insideBox<<<count / 4, 4 * prop.warpSize>>>(dIn.ptr, dOut.ptr, limit);
  CHECK(cudaGetLastError());
  dOut.expect("inside", want);
  puts("PASS");
}
