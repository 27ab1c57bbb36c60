// RUN: %fixture
// A ballot held in an `unsigned` describes the caller's own warp, with lane 0 in bit 0, when it is
// read through __popc, __ffs, __clz and a (1u << lane) - 1 prefix mask.
#include "check.h"

__global__ void compact(const int *in, int *packed, int *first, int *last) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = i / 32;
  bool keep = in[i] % 3 == 0;
  unsigned kept = __ballot_sync(0xffffffff, keep);
  unsigned lanesBelow = (1u << lane) - 1;
  if (keep) packed[warp * 32 + __popc(kept & lanesBelow)] = in[i];
  if (lane == 0) {
    first[warp] = __ffs(kept) - 1;
    last[warp] = 31 - __clz(kept);
  }
}

int main() {
  const int warps = 12, n = warps * 32;
  auto in = sample<int>(n, 1, 5000);
  for (int lane = 0; lane < 32; lane++) in[96 + lane] = 3 * lane + 1, in[160 + lane] = 3 * lane;
  std::vector<int> packed(n, -1), first(warps, -1), last(warps, -1);
  for (int w = 0; w < warps; w++)
    for (int lane = 0, count = 0; lane < 32; lane++) {
      if (in[w * 32 + lane] % 3) continue;
      if (count == 0) first[w] = lane;
      last[w] = lane;
      packed[w * 32 + count++] = in[w * 32 + lane];
    }

  Buffer<int> dIn(in), dPacked(n, -1), dFirst(warps, -9), dLast(warps, -9);
  compact<<<3, 128>>>(dIn.ptr, dPacked.ptr, dFirst.ptr, dLast.ptr);
  CHECK(cudaGetLastError());
  dPacked.expect("packed", packed);
  dFirst.expect("first", first);
  dLast.expect("last", last);
  puts("PASS");
}

// CHECK: unsigned kept = wavelift::ballot_sync(0xffffffff, keep);
