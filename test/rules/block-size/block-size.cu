// Code that is written against the warp size runs at native width, next to code that is pinned.
// RUN: %fixture --style=both
// FINDING-NOT: pinned
#include "check.h"

// CHECK: #define ALL wavelift::full_mask
// DUAL: #define ALL wavelift::full_mask
#define ALL 0xffffffff
// CHECK: constexpr wavelift::lane_mask kEveryLane = wavelift::full_mask;
constexpr unsigned kEveryLane = ~0u;

__device__ int warpSum(int v) {
  // CHECK: v += __shfl_down_sync(ALL, v, d);
  // DUAL: v += __shfl_down_sync(ALL, v, d);
  for (int d = warpSize / 2; d > 0; d >>= 1) v += __shfl_down_sync(ALL, v, d);
  return v;
}

__device__ int blockSum(int v) {
  __shared__ int perWarp[32];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  v = warpSum(v);
  if (lane == 0) perWarp[warp] = v;
  __syncthreads();
  v = threadIdx.x < blockDim.x / warpSize ? perWarp[lane] : 0;
  if (warp == 0) v = warpSum(v);
  return v;
}

// No test of the row: the grid must hold exactly as many warps as before.
__global__ void rowSums(const int *in, int cols, int *out) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x & (warpSize - 1);
  int sum = 0;
  for (int c = lane; c < cols; c += warpSize) sum += in[row * cols + c];
  sum = warpSum(sum);
  if (lane == 0) out[row] += sum;
}

__global__ void rowMaxima(const int *in, int rows, int cols, int *out) {
  int row = blockIdx.x * blockDim.y + threadIdx.y, most = -1000;
  if (row >= rows) return;
  for (int c = threadIdx.x; c < cols; c += warpSize) most = max(most, in[row * cols + c]);
  for (int d = 1; d < warpSize; d *= 2) most = max(most, __shfl_xor_sync(kEveryLane, most, d));
  if (!threadIdx.x) out[row] = most;
}

__global__ void total(const int *in, int n, int *out) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  sum = blockSum(sum);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

__global__ void countPositive(const int *in, int n, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: wavelift::lane_mask votes = __ballot_sync(wavelift::full_mask, i < n && in[i] > 0);
  unsigned int votes = __ballot_sync(0xffffffff, i < n && in[i] > 0);
  // CHECK: atomicAdd(out, __popcll(votes));
  if (threadIdx.x % warpSize == 0) atomicAdd(out, __popc(votes));
}

__global__ void mark(int *out) { out[blockIdx.x * 32 + threadIdx.x] = 1; }

// CHECK: wavelift::shfl_down_sync(0xffffffff, v, 16)
// DUAL: wavelift::shfl_down_sync(0xffffffff, v, 16)
__global__ void fixedWidth(int *out) {
  int v = threadIdx.x;
  out[threadIdx.x] = __shfl_down_sync(0xffffffff, v, 16) - v;
}

constexpr int rows = 84, cols = 150, n = rows * cols;
int divideUp(int a, int b) { return (a + b - 1) / b; }

void sumWithStandIn(const int *in, int *out) {
  // FINDING: warning: this 32 stands for the warp size
  // CHECK: const int warpWidth = wavelift::warp_size();
  const int warpWidth = 32;
  rowSums<<<rows, warpWidth>>>(in, cols, out);
}

int main() {
  auto in = sample<int>(n, -90, 100);
  std::vector<int> sums(rows + 20), maxima(rows, -1000), steps(64);
  int sum = 0, positive = 0;
  for (int i = 0; i < n; i++) {
    sums[i / cols] += 2 * in[i], sum += 2 * in[i], positive += in[i] > 0;
    if (in[i] > maxima[i / cols]) maxima[i / cols] = in[i];
  }
  for (int i = 0; i < 64; i++) steps[i] = i % 32 < 16 ? 16 : 0;
  Buffer<int> dIn(in), dSums(rows + 20, 0), dMaxima(rows, 0), dSum(1, 0), dPositive(1, 0), dOut(64, 0);

  cudaDeviceProp prop;
  // CHECK: hipGetDeviceProperties(&prop, 0)
  CHECK(cudaGetDeviceProperties(&prop, 0));
  int lanes = prop.warpSize, warps = 256 / lanes;
  // FINDING: warning: a block of 21 warps has 1344 threads at 64 lanes
  // CHECK: rowSums<<<wavelift::rescale_grid(rows / 21, 21), wavelift::warps_per_block(21) * lanes>>>
  // DUAL: rowSums<<<wavelift::rescale_grid(rows / 21, 21), wavelift::warps_per_block(21) * lanes>>>
  rowSums<<<rows / 21, 21 * lanes>>>(dIn.ptr, cols, dSums.ptr);
  sumWithStandIn(dIn.ptr, dSums.ptr);
  // CHECK: rowMaxima<<<divideUp(rows, warps), dim3(lanes, warps)>>>
  rowMaxima<<<divideUp(rows, warps), dim3(lanes, warps)>>>(dIn.ptr, rows, cols, dMaxima.ptr);
  total<<<3, 4 * lanes>>>(dIn.ptr, n, dSum.ptr);
  total<<<2, prop.maxThreadsPerBlock>>>(dIn.ptr, n, dSum.ptr);
  countPositive<<<divideUp(n, 2 * lanes), 2 * lanes>>>(dIn.ptr, n, dPositive.ptr);
  // FINDING: warning: with a warp size of 64, this launch may have too many threads or cover other items
  // CHECK: mark<<<2, wavelift::cuda_warp_size>>>
  mark<<<2, lanes>>>(dOut.ptr);
  dOut.expect("mark", std::vector<int>(64, 1));
  fixedWidth<<<1, 64>>>(dOut.ptr);
  CHECK(cudaGetLastError());
  dSums.expect("sum", sums);
  dMaxima.expect("maximum", maxima);
  dSum.expect("total", {sum});
  dPositive.expect("positive", {positive});
  dOut.expect("step", steps);
  puts("PASS");
}
