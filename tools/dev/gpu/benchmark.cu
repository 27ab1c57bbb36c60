// Times kernels of the kinds that a port changes. Prints for each its name, its
// median time in microseconds, and a hash of its result.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

const int Threads = 256, Count = 1 << 26, Columns = 8192, Rows = Count / Columns;

__device__ inline float warpSum(float v) {
  for (int by = 16; by > 0; by /= 2) v += __shfl_down_sync(0xffffffff, v, by);
  return v;
}

__device__ inline float stridedSum(const float *in) {
  float sum = 0;
  for (int i = blockIdx.x * Threads + threadIdx.x; i < Count; i += gridDim.x * Threads) sum += in[i];
  return sum;
}

__global__ void shuffleReduction(const float *in, float *out) {
  __shared__ float perWarp[Threads / 32];
  const int t = threadIdx.x;
  float sum = warpSum(stridedSum(in));
  if (t % 32 == 0) perWarp[t / 32] = sum;
  __syncthreads();
  if (t < 32) sum = warpSum(t < Threads / 32 ? perWarp[t] : 0);
  if (t == 0) out[blockIdx.x] = sum;
}

__global__ void tailReduction(const float *in, float *out) {
  __shared__ float partial[Threads];
  const int t = threadIdx.x;
  partial[t] = stridedSum(in);
  __syncthreads();
  for (int half = Threads / 2; half > 32; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t < 32) {
    volatile float *last = partial;
    last[t] += last[t + 32];
    last[t] += last[t + 16];
    last[t] += last[t + 8];
    last[t] += last[t + 4];
    last[t] += last[t + 2];
    last[t] += last[t + 1];
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void blockScan(const float *in, float *out) {
  __shared__ float perWarp[Threads / 32];
  const int t = threadIdx.x, lane = t % 32, i = blockIdx.x * Threads + t;
  float v = in[i];
  for (int by = 1; by < 32; by *= 2) {
    const float before = __shfl_up_sync(0xffffffff, v, by);
    if (lane >= by) v += before;
  }
  if (lane == 31) perWarp[t / 32] = v;
  __syncthreads();
  for (int w = 0; w < t / 32; w++) v += perWarp[w];
  out[i] = v;
}

#define KEEP_LARGER(by)                              \
  if (t < by && best[t + by] > best[t]) {            \
    best[t] = best[t + by];                          \
    where[t] = where[t + by];                        \
  }

// The four largest values of each row, one after another.
__global__ void topK(const float *in, float *out) {
  __shared__ volatile float best[Threads];
  __shared__ volatile int where[Threads];
  const int t = threadIdx.x;
  float limit = 1e30f;
  for (int k = 0; k < 4; k++) {
    float own = -1;
    int at = 0;
    for (int c = t; c < Columns; c += Threads) {
      const float v = in[blockIdx.x * Columns + c];
      if (v < limit && v > own) own = v, at = c;
    }
    best[t] = own;
    where[t] = at;
    __syncthreads();
    for (int half = Threads / 2; half > 32; half /= 2) {
      KEEP_LARGER(half)
      __syncthreads();
    }
    KEEP_LARGER(32)
    KEEP_LARGER(16)
    KEEP_LARGER(8)
    KEEP_LARGER(4)
    KEEP_LARGER(2)
    KEEP_LARGER(1)
    __syncthreads();
    limit = best[0];
    if (t == 0) out[blockIdx.x * 4 + k] = where[0];
    __syncthreads();
  }
}

__global__ void matrixVector(const float *in, float *out) {
  const int row = (blockIdx.x * Threads + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
  float sum = 0;
  for (int c = lane; c < Columns; c += warpSize) sum += in[row * Columns + c] * in[c];
  sum = warpSum(sum);
  if (lane == 0) out[row] = sum;
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::puts(cudaGetErrorString(status));
  std::exit(1);
}

template <class Launch> void measure(const char *name, const float *out, Launch launch) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> times(201);
  for (float &time : times) {
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(times.begin(), times.end());
  unsigned result[1024], hash = 0;
  check(cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost));
  for (unsigned word : result) hash = hash * 31 + word;
  std::printf("%s %.1f %08x\n", name, times[times.size() / 2] * 1000, hash);
}

int main() {
  std::vector<float> values(Count);
  unsigned seed = 1;
  for (float &v : values) v = ((seed = seed * 1664525 + 1013904223) >> 8) / float(1 << 24);
  float *in, *out;
  check(cudaMalloc(&in, Count * sizeof(float)));
  check(cudaMalloc(&out, Count * sizeof(float)));
  check(cudaMemcpy(in, values.data(), Count * sizeof(float), cudaMemcpyHostToDevice));

  measure("shuffle-reduction", out, [=] { shuffleReduction<<<2048, Threads>>>(in, out); });
  measure("tail-reduction", out, [=] { tailReduction<<<2048, Threads>>>(in, out); });
  measure("tail-reduction-one-each", out, [=] { tailReduction<<<Count / Threads, Threads>>>(in, out); });
  measure("scan", out, [=] { blockScan<<<Count / Threads, Threads>>>(in, out); });
  measure("top-k", out, [=] { topK<<<Rows, Threads>>>(in, out); });
  measure("matrix-vector", out, [=] { matrixVector<<<Rows * 32 / Threads, Threads>>>(in, out); });
}
