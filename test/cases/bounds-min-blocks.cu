// RUN: %fixture
// The second argument of __launch_bounds__ counts resident blocks. It appears as a literal, through
// a macro and as template arguments; each kernel must still launch at its full block size.
#include "check.h"

#define LIMITS(threads) __launch_bounds__(threads, 1024 / (threads))

__global__ void __launch_bounds__(256, 4) triple(int *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] *= 3;
}

__global__ void LIMITS(1024) addThreadIndex(int *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += threadIdx.x;
}

template <int Threads, int Blocks>
__global__ void __launch_bounds__(Threads, Blocks) subtractBlockIndex(int *data) {
  data[blockIdx.x * Threads + threadIdx.x] -= blockIdx.x;
}

__global__ void __launch_bounds__(512) flipBits(int *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] ^= 0x55;
}

int main() {
  const int n = 2048;
  auto in = sample<int>(n, 0, 10000), want = in;
  for (int i = 0; i < n; i++) want[i] = (in[i] * 3 + i % 1024 - i / 64) ^ 0x55;

  Buffer<int> dData(in);
  triple<<<n / 256, 256>>>(dData.ptr);
  CHECK(cudaGetLastError());
  addThreadIndex<<<n / 1024, 1024>>>(dData.ptr);
  CHECK(cudaGetLastError());
  subtractBlockIndex<64, 16><<<n / 64, 64>>>(dData.ptr);
  CHECK(cudaGetLastError());
  flipBits<<<n / 512, 512>>>(dData.ptr);
  CHECK(cudaGetLastError());
  dData.expect("data", want);
  puts("PASS");
}

// CHECK: #define LIMITS(threads) WAVELIFT_LAUNCH_BOUNDS(threads, 1024 / (threads))
// CHECK: WAVELIFT_LAUNCH_BOUNDS(256, 4) triple
// CHECK: WAVELIFT_LAUNCH_BOUNDS(Threads, Blocks) subtract
// CHECK: __launch_bounds__(512) flipBits
