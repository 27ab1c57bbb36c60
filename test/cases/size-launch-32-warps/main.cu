// RUN: %fixture
// FINDING: warning: a block of 32 warps has 2048 threads at 64 lanes
// CHECK: <<<wavelift::rescale_grid(rows / 32, 32), lanesPerWarp * wavelift::warps_per_block(32)>>>
// A warpSize-generic kernel is launched, inside a macro, with 32 warps per block and a grid divided
// by the same 32. The warp size is a global set in another file; the block must stay launchable.
#include "check.h"
#include "device.h"

#define LAUNCH(...)            \
  do {                         \
    __VA_ARGS__;               \
    CHECK(cudaGetLastError()); \
  } while (0)

template <class T> __global__ void addProducts(const T *matrix, const T *x, int cols, T *y) {
  __shared__ T results[32];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  int warps = blockDim.x / warpSize, firstRow = blockIdx.x * warps;
  T dot = 0;
  for (int c = lane; c < cols; c += warpSize) dot += matrix[(firstRow + warp) * cols + c] * x[c];
  for (int d = warpSize / 2; d > 0; d /= 2) dot += __shfl_down_sync(0xffffffff, dot, d);
  if (lane == 0) results[warp] = dot;
  __syncthreads();
  if (int(threadIdx.x) < warps) y[firstRow + threadIdx.x] += results[threadIdx.x];
}

template <class T> void run(const char *name, int rows, int cols) {
  auto matrix = sample<T>(rows * cols, -9, 10), x = sample<T>(cols, -9, 10, 2);
  auto y = sample<T>(rows, 0, 100, 3), want = y;
  for (int i = 0; i < rows * cols; i++) want[i / cols] += matrix[i] * x[i % cols];

  Buffer<T> dMatrix(matrix), dX(x), dY(y);
  LAUNCH(addProducts<<<rows / 32, lanesPerWarp * 32>>>(dMatrix.ptr, dX.ptr, cols, dY.ptr));
  dY.expect(name, want);
}

int main() {
  selectDevice(0);
  run<float>("float y", 96, 150);
  run<int>("int y", 64, 70);
  puts("PASS");
}
