// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not=error:

struct Publisher {
  int *slots, value;
  // CHECK: :[[@LINE+1]]:{{.*}} error: destructors are not analysed {{.*}} [analysis]
  __device__ ~Publisher() { slots[threadIdx.x] = value; }
};

struct Meeting {
  // CHECK: :[[@LINE+1]]:{{.*}} error: destructors are not analysed
  __device__ ~Meeting() { __syncthreads(); }
};

struct Owner {
  int *heap, counts[2];
  __device__ ~Owner() {
    counts[0] = 0;
    delete[] heap;
  }
};

__global__ void reverse(int *out) {
  __shared__ int slots[128];
  { Publisher last{slots, out[threadIdx.x]}; }
  out[threadIdx.x] = slots[127 - threadIdx.x];
}
