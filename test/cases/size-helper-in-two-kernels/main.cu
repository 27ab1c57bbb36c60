// RUN: %fixture
// FINDING: records.cu:{{.*}} remark: 'grandTotal' is pinned to 32-lane warps: this block is not made of whole
// One header helper written with warpSize serves two kernels in different files. This one works
// at any warp size; the one in records.cu needs the helper to cover exactly 32 lanes.
#include "check.h"
#include "warp.cuh"

__global__ void grandTotal(const int *in, int n, int *total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  sum = warpTotal(sum);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

int main() {
  const int records = 24, n = records * 32;
  auto in = sample<int>(n, -200, 700);
  std::vector<int> recordSums(records), centered(n);
  int total = 0;
  for (int i = 0; i < n; i++) recordSums[i / 32] += in[i], total += in[i];
  for (int i = 0; i < n; i++) centered[i] = 32 * in[i] - recordSums[i / 32];

  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  Buffer<int> dIn(in), dTotal(1, 0), dCentered(n, -1);
  grandTotal<<<2, 3 * prop.warpSize>>>(dIn.ptr, n, dTotal.ptr);
  CHECK(cudaGetLastError());
  centerRecords(dIn.ptr, records, dCentered.ptr);
  dTotal.expect("total", {total});
  dCentered.expect("centered", centered);
  puts("PASS");
}
