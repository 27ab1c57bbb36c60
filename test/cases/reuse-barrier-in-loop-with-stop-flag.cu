// RUN: %fixture
// Warps work on queues of their own, in a loop that each leaves when it sees a volatile stop flag.
#include "check.h"

struct Queue { int items[64]; int count; };

__global__ void sumOddUntilZero(const int *in, volatile int *stop, int *expected, int *out, int perWarp) {
  __shared__ Queue queues[4];
  __shared__ int partial[128];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = 0;
  Queue &q = queues[warp];
  if (lane == 0) q.count = 0;
  __syncwarp();
  for (int base = 0; base < perWarp; base += 32) {
    if (*stop) break;
    int v = in[warp * perWarp + base + lane];
    if (v == 0) *stop = 1;
    unsigned odd = __ballot_sync(0xffffffff, v % 2);
    int count = q.count;
    if (v % 2) q.items[count + __popc(odd & ((1u << lane) - 1))] = v, atomicAdd(expected, v);
    count += __popc(odd);
    __syncwarp();
    if (count >= 32) {
      count -= 32;
      sum += q.items[count + lane];
    }
    if (lane == 0) q.count = count;
    __syncwarp();
  }
  if (lane < q.count) sum += q.items[lane];
  partial[threadIdx.x] = sum;
  __syncthreads();
  if (lane == 0) {
    int total = 0;
    for (int t = 0; t < 128; t++) total += partial[t];
    out[warp] = total - atomicAdd(expected, 0);
  }
}

int main() {
  const int perWarp = 320;
  auto in = sample<int>(4 * perWarp, 1, 100);
  in[2 * perWarp + 100] = 0;
  Buffer<int> dIn(in), dStop(1, 0), dExpected(1, 0), dOut(4, -1);
  sumOddUntilZero<<<1, 128>>>(dIn.ptr, dStop.ptr, dExpected.ptr, dOut.ptr, perWarp);
  CHECK(cudaGetLastError());
  dOut.expect("difference", {0, 0, 0, 0});
  puts("PASS");
}
