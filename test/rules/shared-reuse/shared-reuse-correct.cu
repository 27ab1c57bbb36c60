// RUN: wavelift check %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// RUN: python3 %S/Inputs/drop_barriers.py %s %t
// Correct kernels of many kinds get no finding, and each gets one if it loses a barrier.
// CHECK: Checked 1 file
#include <cuda_runtime.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__device__ float warpSum(float v) {
  for (int o = 16; o; o >>= 1) v += __shfl_xor_sync(~0u, v, o);
  return v;
}

__device__ float blockSumOk(float v) {
  static __shared__ float sh[32];
  int lane = threadIdx.x % warpSize, wid = threadIdx.x / warpSize;
  v = warpSum(v);
  __syncthreads();
  if (lane == 0) sh[wid] = v;
  __syncthreads();
  v = lane < blockDim.x / warpSize ? sh[lane] : 0;
  return warpSum(v);
}

__global__ void converge(float *x, float tol) {
  for (int it = 0; it < 1000; it++) {
    float e = blockSumOk(x[threadIdx.x]);
    if (e < tol) break;
    x[threadIdx.x] *= .5f;
  }
}

__global__ void pingpong(int *g, int n) {
  extern __shared__ int temp[];
  int t = threadIdx.x, pout = 0, pin = 1;
  temp[t] = g[t];
  __syncthreads();
  for (int o = 1; o < n; o *= 2) {
    pout = 1 - pout;
    pin = 1 - pout;
    if (t >= o)
      temp[pout * n + t] = temp[pin * n + t] + temp[pin * n + t - o];
    else
      temp[pout * n + t] = temp[pin * n + t];
    __syncthreads();
  }
  g[t] = temp[pout * n + t];
}

__global__ void blelloch(float *g, int n) {
  extern __shared__ float tmp[];
  int t = threadIdx.x, offset = 1;
  tmp[2 * t] = g[2 * t];
  tmp[2 * t + 1] = g[2 * t + 1];
  for (int d = n >> 1; d > 0; d >>= 1) {
    __syncthreads();
    if (t < d) {
      int ai = offset * (2 * t + 1) - 1, bi = offset * (2 * t + 2) - 1;
      tmp[bi] += tmp[ai];
    }
    offset *= 2;
  }
  if (t == 0) tmp[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      int ai = offset * (2 * t + 1) - 1, bi = offset * (2 * t + 2) - 1;
      float x = tmp[ai];
      tmp[ai] = tmp[bi];
      tmp[bi] += x;
    }
  }
  __syncthreads(); // needless
  g[2 * t] = tmp[2 * t];
}

__global__ void stencil(float *g, int radius, int n) {
  extern __shared__ float h[];
  int l = threadIdx.x + radius, i = blockIdx.x * blockDim.x + threadIdx.x;
  h[l] = i < n ? g[i] : 0;
  if (threadIdx.x < radius) {
    h[l - radius] = g[i - radius];
    h[l + blockDim.x] = g[i + blockDim.x];
  }
  __syncthreads();
  float s = 0;
  for (int k = -radius; k <= radius; k++) s += h[l + k];
  g[i] = s;
}

__global__ void compact(int *g, int *o) {
  __shared__ int cnt, base, buf[256];
  if (threadIdx.x == 0) cnt = 0;
  __syncthreads();
  if (g[threadIdx.x] > 0) buf[atomicAdd(&cnt, 1)] = g[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(o, cnt);
  __syncthreads();
  for (int i = threadIdx.x; i < cnt; i += blockDim.x) o[base + i] = buf[i];
}

__global__ void privateRows(int *g, int k) {
  extern __shared__ int rows[];
  int *mine = rows + threadIdx.x * k;
  for (int j = 0; j < k; j++) mine[j] = 0;
  for (int j = 0; j < 100; j++) {
    int p = g[j * 256 + threadIdx.x];
    int q = k - 1;
    while (q > 0 && mine[q - 1] < p) {
      mine[q] = mine[q - 1];
      q--;
    }
    mine[q] = p;
  }
  __shared__ int cols[16][256];
  for (int j = 0; j < 16; j++) cols[j][threadIdx.x] = 0;
  cols[g[threadIdx.x] & 15][threadIdx.x]++;
  g[threadIdx.x] = cols[3][threadIdx.x] + mine[0];
}

__global__ void gauss(float *g, int n) {
  __shared__ float a[32][33];
  __shared__ float piv;
  int x = threadIdx.x, y = threadIdx.y;
  a[y][x] = g[y * 32 + x];
  for (int k = 0; k < n; k++) {
    __syncthreads(); // needless
    if (x == k && y == k) piv = a[k][k];
    __syncthreads();
    if (y == k && x > k) a[y][x] /= piv;
    __syncthreads();
    if (y > k && x > k) a[y][x] -= a[y][k] * a[k][x];
  }
}

__global__ void perWarpBuf(float *g, int n) {
  __shared__ float b[4][32];
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  int w = tile.meta_group_rank(), l = tile.thread_rank();
  for (int r = blockIdx.x * 4 + w; r < n; r += gridDim.x * 4) {
    b[w][l] = g[r * 32 + l];
    tile.sync();
    float v = b[w][(int)g[l] & 31] + b[w][31 - l];
    tile.sync();
    g[r * 32 + l] = v;
  }
}

__global__ void lastBlock(float *g, unsigned *c) {
  __shared__ bool last;
  if (threadIdx.x == 0) last = atomicInc(c, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (last) g[0] = blockSumOk(g[threadIdx.x]);
}

__global__ void swapPtr(float *g, int steps) {
  __shared__ float A[256], B[256];
  float *cur = A, *nxt = B;
  int t = threadIdx.x;
  cur[t] = g[t];
  __syncthreads();
  for (int s = 0; s < steps; s++) {
    nxt[t] = cur[max(t - 1, 0)] + cur[min(t + 1, 255)];
    __syncthreads();
    float *x = cur;
    cur = nxt;
    nxt = x;
  }
  g[t] = cur[255 - t];
}

__global__ void oddEven(int *g) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = g[t];
  __syncthreads();
  for (int k = 2; k <= 256; k *= 2)
    for (int j = k / 2; j; j /= 2) {
      int p = t ^ j;
      if (p > t && ((t & k) == 0) == (s[t] > s[p])) {
        int x = s[t];
        s[t] = s[p];
        s[p] = x;
      }
      __syncthreads();
    }
}

__global__ void bitonicN(int *g, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = g[t];
  __syncthreads();
  for (int k = 2; k <= n; k *= 2)
    for (int j = k / 2; j; j /= 2) {
      int p = t ^ j;
      if (p > t && ((t & k) == 0) == (s[t] > s[p])) {
        int x = s[t];
        s[t] = s[p];
        s[p] = x;
      }
      __syncthreads();
    }
}

__global__ void interleaved(int *g, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = g[t];
  __syncthreads();
  for (int m = n; m > 1; m = (m + 1) / 2) {
    int h = (m + 1) / 2;
    if (t + h < m) s[t] += s[t + h];
    __syncthreads();
  }
  if (t == 0) *g = s[0];
}

__global__ void sw(int *g, int mode) {
  __shared__ int s[128];
  int t = threadIdx.x;
  switch (mode) {
  case 0:
    s[t] = 1;
    break;
  case 1:
    s[127 - t] = 2;
    break;
  default:
    s[t ^ 1] = 0;
  }
  __syncthreads();
  if (mode > 3) goto done;
  g[t] = s[t ^ 64];
done:
  __syncthreads();
  s[t] = 0;
}

__global__ void leader(int *g, int n) {
  __shared__ int best;
  __shared__ int tail[4];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == n - 1 || threadIdx.x == blockDim.x - 1) best = g[i];
  if (threadIdx.x < n % 4) tail[threadIdx.x] = 1;
  if (threadIdx.x == n % 4)
    for (int k = n % 4; k < 4; k++) tail[k] = 0;
  __syncthreads();
  g[i] = best + tail[1];
}

void run(float *f, int *i, int th) {
  converge<<<1, 256>>>(f, 1);
  pingpong<<<1, th>>>(i, th);
  blelloch<<<1, th / 2>>>(f, th);
  blelloch<<<1, 128>>>(f, 256);
  stencil<<<1, 128>>>(f, 3, th);
  compact<<<1, 256>>>(i, i);
  privateRows<<<1, 256>>>(i, th);
  gauss<<<1, dim3(32, 32)>>>(f, 32);
  perWarpBuf<<<1, 128>>>(f, th);
  lastBlock<<<1, 128>>>(f, 0);
  swapPtr<<<1, 256>>>(f, th);
  oddEven<<<1, 256>>>(i);
  bitonicN<<<1, th>>>(i, th);
  interleaved<<<1, th>>>(i, th);
  sw<<<1, 128>>>(i, th);
  leader<<<1, 128>>>(i, th);
}
