// Blocks with atomics run on all cores, and give what they would in the order of their indices.
// REQUIRES: rocm
// RUN: wavelift run -w --arch gfx90a --arch gfx1100 --threads 4 -o %t %s | FileCheck %s
// RUN: env WAVELIFT_THREADS=1 %t > %t.one && env WAVELIFT_THREADS=7 WAVELIFT_COMPILE_AFTER=1 %t | diff - %t.one
// RUN: not env WAVELIFT_THREADS=4 %t late 2>&1 | FileCheck %s --check-prefix=LATE --implicit-check-not=error:
// CHECK-COUNT-2: PASS
#include "Inputs/expect.h"
#pragma clang fp contract(off)

constexpr int Blocks = 2000, Threads = 64;

__host__ __device__ float term(int i) { return (i * 7919 % 1000 - 500) * (i % 3 ? 1e-3f : 1e3f); }

__global__ void sum(float *total) { atomicAdd(total, term(blockIdx.x * Threads + threadIdx.x)); }

// A block sees its own updates.
__global__ void readBack(int *counts, int *seen) {
  int before = counts[blockIdx.x];
  __syncthreads();
  atomicAdd(&counts[blockIdx.x], 1);
  __syncthreads();
  seen[blockIdx.x] = counts[blockIdx.x] - before;
}

// More updates than a block can hold back.
__global__ void many(unsigned *bins) {
  for (int i = 0; i < 10000; ++i) atomicAdd(&bins[i % 8], 1);
}

__global__ void tickets(int *next, int *out, int faultyFrom) {
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(next, 1);
  __syncthreads();
  unsigned state = 1;
  for (int i = 0; i < (blockIdx.x == faultyFrom ? 100000 : 300); ++i) state = state * state + 1;
  // LATE: global-atomics.hip:[[@LINE+2]]:{{.*}} error:
  // LATE-NEXT: block (5,0,0)
  out[blockIdx.x + (blockIdx.x >= faultyFrom ? Blocks : 0)] = state ? ticket : -1;
}

// The first block waits for updates that the later ones hold back.
__global__ void waits(int *arrived) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (blockIdx.x == 0 && *(volatile int *)arrived != gridDim.x) {}
}

int main(int count, char **) {
  hipEvent_t start, end;
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&end));
  OK(hipEventRecord(start));
  float *total = managed<float>(1), wanted = 0;
  int *counts = managed<int>(Blocks), *seen = managed<int>(Blocks), *order = managed<int>(Blocks);
  unsigned *bins = managed<unsigned>(8);
  sum<<<Blocks, Threads>>>(total);
  readBack<<<Blocks, Threads>>>(counts, seen);
  many<<<3, Threads>>>(bins);
  OK(hipDeviceSynchronize());
  tickets<<<Blocks, 4 * Threads>>>(managed<int>(1), order, count > 1 ? 5 : Blocks);
  OK(hipDeviceSynchronize());
  waits<<<Blocks, Threads>>>(managed<int>(1));
  OK(hipEventRecord(end));
  OK(hipDeviceSynchronize());
  for (int i = 0; i < Blocks * Threads; ++i) wanted += term(i);
  EXPECT(*total == wanted && bins[7] == 3 * Threads * 1250);
  for (int i = 0; i < Blocks; ++i) EXPECT(seen[i] == Threads && order[i] == i);
  float time;
  OK(hipEventElapsedTime(&time, start, end));
  printf("%a\nPASS\n", time);
}
