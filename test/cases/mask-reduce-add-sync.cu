// RUN: %fixture
// The __reduce_*_sync intrinsics combine exactly the lanes in their mask: a whole warp, or four
// groups of eight that pass four different masks to the same call.
#include <algorithm>
#include "check.h"

__global__ void reduceLanes(const int *in, int *sums, int *minima, int *octets) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = in[i];
  sums[i] = __reduce_add_sync(0xffffffff, v);
  minima[i] = __reduce_min_sync(0xffffffff, v);
  unsigned myOctet = 0xffu << (threadIdx.x & 24);
  octets[i] = __reduce_add_sync(myOctet, v);
}

int main() {
  const int n = 2 * 160;
  auto in = sample<int>(n, -3000, 5000), minima = in;
  std::vector<int> sums(n), octets(n);
  for (int i = 0; i < n; i++)
    for (int j = i & ~31; j <= (i | 31); j++) {
      sums[i] += in[j];
      minima[i] = std::min(minima[i], in[j]);
      if (j / 8 == i / 8) octets[i] += in[j];
    }

  Buffer<int> dIn(in), dSums(n, -1), dMinima(n, -1), dOctets(n, -1);
  reduceLanes<<<2, 160>>>(dIn.ptr, dSums.ptr, dMinima.ptr, dOctets.ptr);
  CHECK(cudaGetLastError());
  dSums.expect("sum", sums);
  dMinima.expect("min", minima);
  dOctets.expect("octet", octets);
  puts("PASS");
}

// CHECK: wavelift::reduce_add_sync(0xffffffff, v);
// CHECK: wavelift::reduce_min_sync(0xffffffff, v);
