// A result that depends on memory that was never written is a fault. To read or copy such memory is none.
// REQUIRES: rocm
// RUN: wavelift run -w --arch gfx90a --arch gfx1100 -o %t %s -- right
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefix
#include "Inputs/expect.h"
#include <string>

float *fresh, *middle, *out, results[64];

// RUN: not %t adds %{check} ADDS
// RUN: env WAVELIFT_COMPILE_AFTER=1 not %t adds %{check} ADDS
// RUN: env WAVELIFT_COMPILE_AFTER=1 %t right
// RUN: env WAVELIFT_CHECKS=no-fresh %t adds
__global__ void adds(float *sums, float *) {
  // ADDS: fresh-memory.hip:[[@LINE+3]]:{{.*}} error: a result depends on this read{{.*}}[fresh-memory]
  // ADDS: note: the result reaches the host here
  // ADDS: note: the memory is allocated here
  sums[threadIdx.x] += 1;
}

// RUN: not %t counts %{check} COUNTS
// COUNTS: fresh-memory.hip:[[@LINE+1]]:{{.*}} error: a result depends
__global__ void counts(float *sums, float *) { atomicAdd(sums, 1); }

// RUN: not %t tests %{check} TESTS
__global__ void tests(float *flags, float *to) {
  // TESTS: fresh-memory.hip:[[@LINE+2]]:{{.*}} error: a result depends
  // TESTS: note: the thread branches on the value here
  if (!((bool *)flags)[threadIdx.x]) to[threadIdx.x] = 1;
}

// Through a call, shared memory, a copy on the device and another kernel.
// RUN: not %t travels %{check} TRAVELS
__device__ __noinline__ float twice(float value) { return 2 * value; }
__global__ void travels(float *from, float *to) {
  __shared__ float tile[64];
  // TRAVELS: fresh-memory.hip:[[@LINE+1]]:{{.*}} error: a result depends
  tile[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  to[threadIdx.x] = twice(tile[63 - threadIdx.x]);
}
__global__ void passes(float *from, float *to) { to[threadIdx.x] = from[threadIdx.x]; }

// The host cannot be followed, so its copy is only named if the program fails.
// RUN: not %t fails %{check} FAILS
// FAILS: note: the program has failed, and this copy gave it device memory that was never written

__global__ void scales(float *from, float *to, float factor) { to[threadIdx.x] = 1 + factor * from[threadIdx.x]; }
__global__ void discards(float *from, float *to, int valid) {
  const float value = ((volatile float *)from)[threadIdx.x] + 1;
  to[threadIdx.x] = threadIdx.x < valid ? value : 0;
}
// These bytes look like fresh ones.
__global__ void mimics(unsigned char *bytes) { bytes[threadIdx.x] = 0xdb; }
__global__ void widens(unsigned char *bytes, float *to) { to[threadIdx.x] = bytes[threadIdx.x] + 1; }

void fetch(float *from) { OK(hipMemcpy(results, from, sizeof results, hipMemcpyDeviceToHost)); }

void right() {
  passes<<<1, 64>>>(fresh, middle), fetch(middle);
  scales<<<1, 64>>>(fresh, out, 0), fetch(out);
  OK(hipMemset(fresh, 0, 10 * sizeof(float)));
  discards<<<1, 64>>>(fresh, out, 10), fetch(out);
  // A trial run whose results are overwritten.
  scales<<<1, 64>>>(fresh, out, 2), scales<<<1, 64>>>(fresh, out, 0), fetch(out);
  mimics<<<1, 64>>>((unsigned char *)middle);
  OK(hipMemcpy(fresh + 16, middle, 64, hipMemcpyDeviceToDevice));
  widens<<<1, 64>>>((unsigned char *)(fresh + 16), out), fetch(out);
  EXPECT(results[63] == 220);
}

int main(int, char **arguments) {
  const std::string chosen = arguments[1];
  for (float **each : {&fresh, &middle, &out}) OK(hipMalloc(each, sizeof results));
  if (chosen == "adds") adds<<<1, 64>>>(fresh, out), fetch(fresh);
  if (chosen == "counts") counts<<<1, 64>>>(fresh, out), fetch(fresh);
  if (chosen == "tests") tests<<<1, 64>>>(fresh, out);
  if (chosen == "travels") {
    travels<<<1, 64>>>(fresh, middle);
    OK(hipMemcpy(fresh, middle, sizeof results, hipMemcpyDeviceToDevice));
    passes<<<1, 64>>>(fresh, out), fetch(out);
  }
  if (chosen == "fails") return fetch(fresh), results[0] != 0;
  if (chosen == "right") right();
}
