// RUN: %fixture
// Each warp fills a queue of its own at slots that data selects, ordered by __syncwarp.
#include "check.h"

struct Queue { int items[64]; int count; };

__global__ void sumOdd(const int *in, int *out, int perWarp) {
  __shared__ Queue queues[4];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = 0;
  Queue &q = queues[warp];
  if (lane == 0) q.count = 0;
  __syncwarp();
  for (int base = 0; base < perWarp; base += 32) {
    int v = in[warp * perWarp + base + lane];
    unsigned odd = __ballot_sync(0xffffffff, v % 2);
    int count = q.count;
    if (v % 2) q.items[count + __popc(odd & ((1u << lane) - 1))] = v;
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
  atomicAdd(&out[warp], sum);
}

int main() {
  const int perWarp = 320;
  auto in = sample<int>(4 * perWarp, 1, 100);
  std::vector<int> want(4);
  for (int i = 0; i < 4 * perWarp; i++) want[i / perWarp] += in[i] % 2 * in[i];
  Buffer<int> dIn(in), dOut(4, 0);
  sumOdd<<<1, 128>>>(dIn.ptr, dOut.ptr, perWarp);
  CHECK(cudaGetLastError());
  dOut.expect("odd", want);
  puts("PASS");
}
