// RUN: %fixture --style=both --warp=32
// Each kind of warp intrinsic, in a block of one and a half wavefronts.
#include "check.h"

#define SHUFFLE(way, v, by) __shfl_##way##_sync(~0u, v, by)
// CHECK: #define SHUFFLE(way, v, by) wavelift::shfl_##way##_sync(~0u, v, by)

struct Layout { int warpSize; };
__device__ int scaled(int warpSize) { return 2 * warpSize; }
// CHECK: struct Layout { int warpSize; };
// CHECK-NEXT: int scaled(int warpSize) { return 2 * warpSize; }

const int Threads = 96, Kinds = 12;

__global__ void probe(unsigned *out) {
  const int t = threadIdx.x, lane = t % warpSize;
  __attribute__((unused)) int sameCount[warpSize];
  out += t * Kinds;
  int allSame = 0;
  *out++ = SHUFFLE(up, t, 3);
  *out++ = SHUFFLE(down, t, 3);
  *out++ = __shfl(t, 33);
  *out++ = __shfl_xor((long long)t << 32, 1, 8) >> 32;
  *out++ = __ballot(t >= 40);
  *out++ = __any(t == 70) + 2 * __all(t < 64) + 4 * __uni_sync(~0u, t < 40);
  *out++ = __match_any_sync(~0u, t / 24);
  *out++ = __match_all_sync(~0u, t < 40, &allSame) + allSame;
  *out++ = __reduce_xor_sync(~0u, unsigned(t * t));
  *out++ = __reduce_max_sync(lane < 5 ? 0x1f : ~0x1f, t);
  __syncwarp();
  *out++ = lane % 2 ? __activemask() : 0;
  *out++ = scaled(Layout{1}.warpSize) + warpSize;
}
// CHECK: lane = t % wavelift::warpSize;
// CHECK: *out++ = wavelift::shfl(t, 33);
// CHECK: wavelift::syncwarp();
// DUAL: lane = t % wavelift::warpSize;
// DUAL: *out++ = wavelift::ballot(t >= 40);
// DUAL: *out++ = __match_any_sync(~0u, t / 24);

int main() {
  cudaDeviceProp properties;
  int attribute = 0;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  CHECK(cudaDeviceGetAttribute(&attribute, cudaDevAttrWarpSize, 0));
  if (properties.warpSize != 32 || attribute != 32) return 1;
  // CHECK: waveliftGetDeviceProperties(&properties, 0)
  // CHECK: waveliftDeviceGetAttribute(&attribute, hipDeviceAttributeWarpSize, 0)

  std::vector<unsigned> want;
  for (unsigned t = 0; t < Threads; t++) {
    const unsigned lane = t % 32, first = t - lane;
    unsigned ballot = 0, peers = 0, squares = 0;
    for (unsigned i = 0; i < 32; i++) {
      ballot |= unsigned(first + i >= 40) << i;
      peers |= unsigned((first + i) / 24 == t / 24) << i;
      squares ^= (first + i) * (first + i);
    }
    want.insert(want.end(), {lane < 3 ? t : t - 3, lane > 28 ? t : t + 3, first + 1, t ^ 1, ballot,
                             first == 0 ? 6u : first == 32 ? 2u : 5u, peers, 0u, squares,
                             first + (lane < 5 ? 4 : 31), lane % 2 ? 0xaaaaaaaa : 0, 34u});
  }
  Buffer<unsigned> out(want.size(), 1);
  probe<<<1, Threads>>>(out.ptr);
  out.expect("probe", want);
  puts("PASS");
}
