// RUN: %fixture
// FINDING: warning: the lanes of a warp pass data through 's'
// A warp scans shorts through a template whose two arguments must have one type.
#include "check.h"

template <class T> __device__ T larger(T a, T b) { return a > b ? a : b; }

__global__ void runningMax(const short *in, short *out) {
  __shared__ volatile short s[128];
  int t = threadIdx.x, lane = t % 32;
  s[t] = in[t];
  for (int d = 1; d < 32; d *= 2)
    if (lane >= d) s[t] = larger(s[t], s[t - d]);
  out[t] = s[t];
}

int main() {
  const int n = 128;
  auto in = sample<short>(n, -1000, 1000);
  std::vector<short> want(in);
  for (int i = 0; i < n; i++)
    if (i % 32 && want[i - 1] > want[i]) want[i] = want[i - 1];
  Buffer<short> dIn(in), dOut(n, 0);
  runningMax<<<1, n>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("max", want);
  puts("PASS");
}
