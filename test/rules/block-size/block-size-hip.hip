// HIP code is repaired where that makes it right, pinned where it assumes 32 lanes, and else left alone.
// RUN: %fixture
#include <hip/hip_runtime.h>
#include <cstdio>

__global__ void renamed(const int *in, int n, int *out) {
  // CHECK: __shared__ int perLane[wavelift::max_warp_size];
  // FINDING-DAG: warning: this array has a slot for each lane
  __shared__ int perLane[32];
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += warpSize) {
    perLane[threadIdx.x] = in[i];
    sum += perLane[threadIdx.x];
  }
  // CHECK: sum += __shfl_xor_sync(wavelift::full_mask, sum, d);
  // FINDING-DAG: warning: this mask names only 32 lanes
  for (int d = warpSize / 2; d; d /= 2) sum += __shfl_xor_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0) *out = sum;
}

__global__ void narrowMask(int *out) {
  // CHECK: wavelift::shfl_sync(0xffffffff, int(threadIdx.x), 1)
  // FINDING-DAG: note: this mask has 32 bits, and HIP takes only 64
  out[threadIdx.x] = __shfl_sync(0xffffffff, int(threadIdx.x), 1);
}

__global__ void narrowBallot(int *out) {
  // CHECK: unsigned votes = wavelift::ballot(threadIdx.x >= 40);
  // FINDING-DAG: note: this mask of lanes is cut to 32 bits
  unsigned votes = __ballot(threadIdx.x >= 40);
  out[threadIdx.x] = __popc(votes);
}

__global__ void widenedByHand(int *out) {
  int v = 1;
  if (threadIdx.x < 32) {
    // CHECK: v += wavelift::shfl_xor_sync(~0ull, v, 1);
    // FINDING-DAG: note: this mask may name lanes that are not active
    v += __shfl_xor_sync(~0ull, v, 1);
  }
  out[threadIdx.x] = v;
}

__global__ void mixed(int *out) {
  // CHECK: threadIdx.x / wavelift::warpSize * 32 + (threadIdx.x & 31)
  // FINDING-DAG: note: this takes a warp to have 32 lanes
  out[threadIdx.x] = threadIdx.x / warpSize * 32 + (threadIdx.x & 31);
}

// CHECK-LABEL: void scan
// CHECK-NOT: wavelift
__global__ void scan(int *out) {
  int v = 1, lane = threadIdx.x % warpSize;
  for (int d = 1; d < warpSize; d *= 2) {
    int below = __shfl_up(v, d);
    if (lane >= d) v += below;
  }
  out[threadIdx.x] = v - lane + __popcll(__ballot(1)) - warpSize;
}

__global__ void halves(int *out) {
  int v = threadIdx.x & 31;
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor(v, d, 32);
  out[threadIdx.x] = v;
}

int *memory;
bool holds(int at, int want) { return hipDeviceSynchronize() == hipSuccess && memory[at] == want; }

// CHECK-LABEL: int main
int main() {
  int lanes;
  if (hipMallocManaged(&memory, 256 * sizeof(int)) != hipSuccess ||
      hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0) != hipSuccess)
    return 1;
  for (int i = 0; i < 256; i++) memory[i] = i;
  hipLaunchKernelGGL(renamed, 1, lanes, 0, 0, memory, 100, memory + 200);
  bool ok = holds(200, 4950);
  narrowMask<<<1, 64>>>(memory), ok &= holds(63, 33);
  narrowBallot<<<1, 64>>>(memory), ok &= holds(0, 0) && holds(63, 24);
  widenedByHand<<<1, 64>>>(memory), ok &= holds(31, 2) && holds(32, 1);
  mixed<<<1, 64>>>(memory), ok &= holds(63, 63);
  scan<<<1, 128>>>(memory), ok &= holds(127, 1);
  halves<<<1, 64>>>(memory), ok &= holds(63, 496);
  puts(ok ? "PASS" : "FAIL");
}
