// A grid that is rounded up has more spare threads at 64 lanes, so the kernel's limit must keep them out.
// RUN: wavelift check %s --fail-on error 2>&1 | FileCheck %s --implicit-check-not='is pinned'

__global__ void same(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i < n ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_same(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  same<<<(n + lanes - 1) / lanes, lanes>>>(n, m, out);
}

__global__ void lower(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i + 1 < n ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_lower(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  lower<<<(n - 1) / lanes + 1, lanes>>>(n, m, out);
}

__global__ void area(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i < n * m ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_area(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  area<<<(n * m + lanes - 1) / lanes, lanes>>>(n, m, out);
}

__global__ void nested(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i < n && i < m ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_nested(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  nested<<<(n + lanes - 1) / lanes, lanes>>>(n, m, out);
}

// CHECK: 'other' is pinned to 32-lane warps: the lanes that have no item take part in this
__global__ void other(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i < m ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_other(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  other<<<(n + lanes - 1) / lanes, lanes>>>(n, m, out);
}

// CHECK: 'inclusive' is pinned to 32-lane warps: the lanes that have no item take part in this
__global__ void inclusive(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i <= n ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_inclusive(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  inclusive<<<(n + lanes - 1) / lanes, lanes>>>(n, m, out);
}

// CHECK: 'doubled' is pinned to 32-lane warps: the lanes that have no item take part in this
__global__ void doubled(int n, int m, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = i < n ? 1 : 0;
  for (int d = warpSize / 2; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
  if (threadIdx.x == 0) atomicAdd(out, count);
}
void run_doubled(int n, int m, int *out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  doubled<<<(n + lanes - 1) / lanes, lanes>>>(2 * n, m, out);
}
