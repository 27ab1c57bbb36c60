// Races in trees whose size comes from data, beside a lock, and after a thread's own pipeline.
// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='{{warning|error}}:'
#include <cuda/pipeline>

__global__ void lacksLevels(int *data) {
  __shared__ int s[256];
  unsigned t = threadIdx.x, size = data[256], gap = 1;
  s[t] = data[t];
  for (unsigned pairs = size / 2; pairs > 0; pairs /= 2) {
    __syncthreads();
    if (t < pairs) s[gap * (2 * t + 2) - 1] += s[gap * (2 * t + 1) - 1];
    gap *= 2;
  }
  for (unsigned parts = 2; parts < size; parts *= 2) {
    gap /= 2;
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 's' is read while another warp may still be writing it
    if (t < parts - 1) s[gap * (t + 1) - 1 + gap / 2] += s[gap * (t + 1) - 1];
  }
  __syncthreads();
  data[t] = s[t];
}

__global__ void afterLock(int *lock, int *data) {
  __shared__ int s[256];
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1)) {}
    data[256] += 1;
    atomicExch(lock, 0);
  }
  s[threadIdx.x] = data[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 's' is read while
  data[threadIdx.x] = s[255 - threadIdx.x];
}

__global__ void afterCopy(const int *in, int *out) {
  __shared__ int s[256];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&s[threadIdx.x], &in[threadIdx.x], sizeof(int), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 's' is read while
  out[threadIdx.x] = s[255 - threadIdx.x];
}

void launch(int *data) {
  lacksLevels<<<1, 256>>>(data);
  afterLock<<<1, 256>>>(data, data + 1);
  afterCopy<<<1, 256>>>(data, data + 256);
}
