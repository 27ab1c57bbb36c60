// RUN: %fixture
// FINDING: warning: this loop ends with the test that it starts with
// FINDING: warning: the lanes of a warp pass data through 'mailbox'
// Lane 0 hands each warp's next row to the other lanes through volatile global memory.
#include "check.h"

__global__ void rowSums(const int *in, int *out, int *next, volatile int *mailbox, int rows) {
  int lane = threadIdx.x % 32, warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  while (true) {
    if (lane == 0) mailbox[warp] = atomicAdd(next, 1);
    int row = mailbox[warp];
    if (row >= rows) return;
    int v = in[row * 32 + lane];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    if (lane == 0) out[row] = v;
  }
}

int main() {
  const int rows = 20;
  auto in = sample<int>(rows * 32, 1, 100);
  std::vector<int> want(rows);
  for (int i = 0; i < rows * 32; i++) want[i / 32] += in[i];
  Buffer<int> dIn(in), dOut(rows, 0), dNext(1, 0), dMailbox(4, 0);
  rowSums<<<1, 128>>>(dIn.ptr, dOut.ptr, dNext.ptr, dMailbox.ptr, rows);
  dOut.expect("rows", want);
  puts("PASS");
}
