// RUN: %fixture --style=both
// Threads add to counters under locks of several spellings, and take jobs from a queue.
#include <cuda/atomic>
#include "check.h"

// FINDING-COUNT-5: warning: this loop waits for another thread of its wavefront
// FINDING-COUNT-2: warning: this loop ends with the test that it starts with

__device__ void add(volatile int *count, int amount) {
  *count = *count + amount;
  __threadfence();
}

// CHECK-LABEL: void spins(
// CHECK-NEXT:    WAVELIFT_ONE_LANE_AT_A_TIME {
// CHECK-NEXT:      while (atomicCAS(lock, 0, 1) != 0) {}
// CHECK-NEXT:      add(counts, 1);
// CHECK-NEXT:      atomicExch(lock, 0);
// CHECK-NEXT:    }
__global__ void spins(int *lock, int *counts) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  add(counts, 1);
  atomicExch(lock, 0);
}

// CHECK-LABEL: void releasesInside(
// CHECK:           done = true;
// CHECK-NEXT:    }
// CHECK-NEXT:    wavelift::syncwarp(wavelift::activemask());
// DUAL:          __syncwarp(__activemask());
__global__ void releasesInside(int *lock, int *counts) {
  bool done = false;
  while (!done) {
    if (atomicCAS(lock, 0, 1) == 0) {
      add(counts, 1);
      atomicExch(lock, 0);
      done = true;
    }
  }
}

__global__ void breaksOut(int *locks, int *counts) {
  int *own = &locks[threadIdx.x % 4];
  while (true) {
    if (atomicExch(own, 1) == 0) {
      add(counts + 1 + threadIdx.x % 4, 1);
      *(volatile int *)own = 0;
      break;
    }
  }
}

// Two warps share a 64-lane wavefront.
__global__ void onePerWarp(int *lock, int *counts) {
  if (threadIdx.x % 32 == 0) {
    do {} while (atomicExch(lock, 1));
    add(counts, 32);
    atomicExch(lock, 0);
  }
}

struct Mutex {
  cuda::atomic_ref<int, cuda::thread_scope_device> state;
  __device__ void lock() { while (state.exchange(1, cuda::memory_order_acquire)) {} }
  __device__ void unlock() { state.store(0, cuda::memory_order_release); }
};

// CHECK-LABEL: void inHelpers(
// CHECK:         WAVELIFT_ONE_LANE_AT_A_TIME {
// CHECK-NEXT:      mutex.lock();
__global__ void inHelpers(int *lock, int *counts) {
  Mutex mutex{cuda::atomic_ref<int, cuda::thread_scope_device>(*lock)};
  mutex.lock();
  add(counts, 1);
  mutex.unlock();
}

// CHECK-LABEL: void jobsOfWarps(
// CHECK-NEXT:    for (;;) {
// CHECK-NEXT:      wavelift::syncwarp(wavelift::activemask());
__global__ void jobsOfWarps(int *next, int *out, int jobs) {
  for (;;) {
    int job = 0;
    if (threadIdx.x % 32 == 0) job = atomicAdd(next, 1);
    job = __shfl_sync(~0u, job, 0);
    if (job >= jobs) break;
    int lanes = __popc(__ballot_sync(~0u, 1));
    if (threadIdx.x % 32 == 0) out[job] = lanes;
  }
}

__global__ void jobsOfBlock(int *next, int *out, int jobs) {
  __shared__ int taken;
  while (true) {
    if (threadIdx.x == 0) taken = atomicAdd(next, 1);
    __syncthreads();
    int job = taken;
    if (job >= jobs) return;
    __syncthreads();
    if (threadIdx.x == 0) out[job] += 1;
  }
}

int main() {
  Buffer<int> locks(4, 0), counts(5, 0), next(2, 0), out(9, 0);
  spins<<<2, 128>>>(locks.ptr, counts.ptr);
  releasesInside<<<2, 128>>>(locks.ptr, counts.ptr);
  breaksOut<<<2, 128>>>(locks.ptr, counts.ptr);
  onePerWarp<<<2, 128>>>(locks.ptr, counts.ptr);
  inHelpers<<<2, 128>>>(locks.ptr, counts.ptr);
  counts.expect("counts", {1024, 64, 64, 64, 64});
  jobsOfWarps<<<1, 128>>>(next.ptr, out.ptr, 9);
  jobsOfBlock<<<1, 128>>>(next.ptr + 1, out.ptr, 9);
  out.expect("jobs", std::vector<int>(9, 33));
  puts("PASS");
}
