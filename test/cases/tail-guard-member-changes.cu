// RUN: %fixture
// FINDING: warning: the lanes of a warp pass data through 'cells'
// A method's guard tests a member that the steps under it clear.
#include "check.h"

struct BlockTotal {
  volatile int *s;
  int tid;
  bool pending;
  __device__ void add(int v) {
    s[tid] += v;
    pending = true;
  }
  __device__ void flush() {
    __syncthreads();
    if (pending && tid < 32) {
      pending = false;
      s[tid] += s[tid + 32];
      s[tid] += s[tid + 16];
      s[tid] += s[tid + 8];
      s[tid] += s[tid + 4];
      s[tid] += s[tid + 2];
      s[tid] += s[tid + 1];
    }
  }
};

__global__ void total(const int *in, int *out, int rounds) {
  __shared__ int cells[64];
  cells[threadIdx.x] = 0;
  BlockTotal sum{cells, int(threadIdx.x), false};
  for (int r = 0; r < rounds; r++) sum.add(in[r * 64 + threadIdx.x]);
  sum.flush();
  if (threadIdx.x == 0) *out = sum.s[0];
}

int main() {
  const int rounds = 3;
  auto in = sample<int>(rounds * 64, 1, 100);
  int want = 0;
  for (int v : in) want += v;
  Buffer<int> dIn(in), dOut(1, -1);
  total<<<1, 64>>>(dIn.ptr, dOut.ptr, rounds);
  CHECK(cudaGetLastError());
  dOut.expect("total", {want});
  puts("PASS");
}
