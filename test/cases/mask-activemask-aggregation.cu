// RUN: %fixture
// Warp-aggregated slot allocation from __activemask() in a divergent branch. However the lanes
// happen to be grouped, every selected element must get a slot of its own and none is skipped.
#include <algorithm>
#include "check.h"

__device__ int reserveSlot(int *counter) {
  unsigned active = __activemask();
  int lane = threadIdx.x & 31, leader = __ffs(active) - 1, base = 0;
  if (lane == leader) base = atomicAdd(counter, __popc(active));
  base = __shfl_sync(active, base, leader);
  return base + __popc(active & ((1u << lane) - 1));
}

__global__ void selectLarge(const int *in, int n, int *count, int *chosen) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (in[i] >= 60) chosen[reserveSlot(count)] = i;
}

int main() {
  const int n = 1500;
  auto in = sample<int>(n, 0, 100);
  std::vector<int> want;
  for (int i = 0; i < n; i++)
    if (in[i] >= 60) want.push_back(i);

  Buffer<int> dIn(in), dCount(1, 0), dChosen(n, -1);
  selectLarge<<<3, 128>>>(dIn.ptr, n, dCount.ptr, dChosen.ptr);
  CHECK(cudaGetLastError());
  dCount.expect("count", {int(want.size())});

  std::vector<int> got(want.size());
  CHECK(cudaMemcpy(got.data(), dChosen.ptr, got.size() * sizeof(int), cudaMemcpyDeviceToHost));
  std::sort(got.begin(), got.end());
  for (size_t i = 0; i < got.size(); i++) {
    if (got[i] == want[i]) continue;
    printf("sorted chosen[%zu]: got %d, want %d\n", i, got[i], want[i]);
    return 1;
  }
  puts("PASS");
}

// CHECK: unsigned active = wavelift::activemask();
// CHECK: base = wavelift::shfl_sync(active, base, leader);
