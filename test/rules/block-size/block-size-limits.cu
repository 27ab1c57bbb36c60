// Launches that no AMD GPU can make.
// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not=error:

__global__ void fill(int *out) { out[threadIdx.x] = 0; }
__global__ void withTile(int *out) {
  __shared__ int tile[8192];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.x];
}

void launch(int *out, int blocks) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: this grid has 4294967296 threads along x{{.*}} [block-size]
  fill<<<1 << 22, 1024>>>(out);
  fill<<<dim3(1 << 21, 4), 1024>>>(out);
  fill<<<blocks, 1024>>>(out);
  // CHECK: :[[@LINE+1]]:{{.*}} error: a block gets 73728 bytes of shared memory here
  withTile<<<1, 64, 40 * 1024>>>(out);
  withTile<<<1, 64, 32 * 1024>>>(out);
  // CHECK: :[[@LINE+1]]:{{.*}} error: a block gets 98304 bytes
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 * 1024);
}
