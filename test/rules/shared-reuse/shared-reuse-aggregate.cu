// RUN: %fixture
// A shared array that decays to a pointer in an aggregate's initialiser is still followed.
#include "check.h"

#define FOLD(n) if (t < n) s[t] += s[t + n]

template <class T> struct Block {
  T *s;
  __device__ T sum(T v) {
    const int t = threadIdx.x;
    s[t] = v;
    __syncthreads();
    FOLD(64);
    __syncthreads();
    FOLD(32); FOLD(16); FOLD(8); FOLD(4); FOLD(2); FOLD(1);
    __syncthreads();
    return s[0];
  }
};
// FINDING-DAG: warning: {{.*}} [warp-tail]
// FINDING-DAG: warning: {{.*}} [shared-reuse]
// CHECK: FOLD(32);
// CHECK: __syncthreads();
// CHECK: FOLD(16);

__global__ void twice(int *out) {
  __shared__ int slots[128];
  Block<int> block{slots};
  const int first = block.sum(threadIdx.x);
  out[threadIdx.x] = first + block.sum(2);
}

int main() {
  Buffer<int> out(128, 0);
  twice<<<1, 128>>>(out.ptr);
  out.expect("sum", std::vector<int>(128, 127 * 64 + 256));
  puts("PASS");
}
