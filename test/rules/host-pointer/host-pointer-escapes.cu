// Ways to the device that no launch's argument shows.
// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='a pointer to registered'

template <class F> __global__ void each(F f) { f(threadIdx.x); }
__device__ float *table;
__global__ void viaLocal(float *values) {
  float *own = values + threadIdx.x;
  *own = 1;
}

void run(float *host, float *device) {
  cudaHostRegister(host, 256, cudaHostRegisterMapped);
  cudaMemcpy(device, &host[1], 4, cudaMemcpyHostToDevice);
  // CHECK: [[@LINE+1]]:{{.*}} a pointer to registered host memory is captured by a device lambda
  each<<<1, 32>>>([=] __device__(int i) { host[i] = device[i]; });
  // CHECK: [[@LINE+1]]:{{.*}} a pointer to registered host memory is itself copied to the device
  cudaMemcpyToSymbol(table, &host, sizeof host);
  // CHECK: [[@LINE+1]]:{{.*}} [host-pointer]
  viaLocal<<<1, 32>>>(host);
}
