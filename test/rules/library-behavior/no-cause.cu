// RUN: %fixture --compile-only
// RUN: not ls %t/hip/wavelift
// REQUIRES: rocm
// With no capture, managed memory or legacy stream, the common calls need no support header.
__constant__ int table[4];
__global__ void least(int *out) { atomicMin(out, table[0]); }

int run(int *data, cudaEvent_t event, int *limit) {
  return cudaMemcpyToSymbol(table, data, 16) || cudaMemset(data, 0, 4) || cudaEventRecord(event) ||
         cudaMemcpy(data, data + 1, 4, cudaMemcpyDefault) ||
         cudaDeviceGetAttribute(limit, cudaDevAttrMaxThreadsPerBlock, 0);
}
