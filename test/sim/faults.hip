// Programs that must fail, each with its report. The argument picks one.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s -o %t -- none
// DEFINE: %{wide} = env WAVELIFT_ARCH=gfx90a
// DEFINE: %{narrow} = env WAVELIFT_ARCH=gfx1100
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefix
#include "Inputs/expect.h"
#include <cassert>
#include <string>

// The optimiser drops the stores between the steps, at either width.
// RUN: %{wide} %t tail %{check} TAIL
// RUN: %{narrow} %t tail %{check} TAIL
// TAIL: result 2968
__global__ void tail(int *out) {
  __shared__ int s[256];
  unsigned t = threadIdx.x;
  s[t] = t + 1;
  __syncthreads();
  for (int step = 128; step > 32; step /= 2) {
    if (t < step) s[t] += s[t + step];
    __syncthreads();
  }
  if (t < 32) {
    s[t] += s[t + 32];
    s[t] += s[t + 16];
    s[t] += s[t + 8];
    s[t] += s[t + 4];
    s[t] += s[t + 2];
    s[t] += s[t + 1];
  }
  if (t == 0) *out = s[0];
}

// RUN: not %{wide} %t mask %{check} MASK
// RUN: %{narrow} %t mask | FileCheck %s --check-prefix MASK32
// MASK32: result 1
__global__ void mask(int *out) {
  out[threadIdx.x] = __shfl_down_sync(~0ull, int(threadIdx.x), 2);
  // MASK: faults.hip:[[@LINE+2]]:{{[0-9]+}}: error: trap: mask mismatch in __shfl_down_sync: the mask is 0xffffffffffffffff, but the active lanes are 0xffffffff [mask-mismatch]
  // MASK-NEXT: in kernel mask(int*), block (0,0,0), thread (0,0,0), on gfx90a
  if (threadIdx.x < 32) out[threadIdx.x] = __shfl_down_sync(~0ull, int(threadIdx.x), 1);
}

// The read runs after the write here, and gets the right value.
// RUN: not %{wide} %t race %{check} RACE
// RUN: not %{narrow} %t race %{check} RACE
// RUN: %{wide} WAVELIFT_CHECKS=no-races %t race
__global__ void race(int *out) {
  __shared__ int first;
  if (threadIdx.x == 0) first = out[300];
  // RACE: faults.hip:[[@LINE+4]]:{{[0-9]+}}: error: race on shared memory: no barrier separates this read from a write by another wavefront [shared-race]
  // RACE-NEXT: in kernel race(int*), block (0,0,0), thread (64,0,0)
  // RACE-NEXT: faults.hip:[[@LINE-3]]:{{[0-9]+}}: note: the write, by thread (0,0,0)
  // RACE-NEXT: result
  if (threadIdx.x >= 64) out[threadIdx.x] = first;
}

// RUN: not %{wide} %t reuse %{check} REUSE
__global__ void reuse(int *out) {
  __shared__ unsigned char s[256];
  s[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  int other = s[min(threadIdx.x + 1, 255u)];
  // REUSE: faults.hip:[[@LINE+2]]:{{.*}} this write from a read by another wavefront
  // REUSE: faults.hip:[[@LINE-2]]:{{.*}} the read, by thread
  s[threadIdx.x] = other + 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ 1];
}

// Two warps that share a wavefront do not race.
// RUN: %{wide} %t halves
// RUN: not %{narrow} %t halves %{check} HALVES
// HALVES: error: race on shared memory
__global__ void halves(int *out) {
  __shared__ volatile int s[64];
  if (threadIdx.x >= 64) return;
  s[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < 32) out[threadIdx.x] = s[threadIdx.x + 32];
}

// RUN: %{wide} %t early
// RUN: not %{wide} WAVELIFT_CHECKS=strict-barriers %t early %{check} EARLY
__global__ void early(int *out) {
  if (threadIdx.x >= 100) return;
  // EARLY: faults.hip:[[@LINE+1]]:3: error: divergent barrier: thread (100,0,0) does not reach it [divergent-barrier]
  __syncthreads();
  out[threadIdx.x] = 1;
}

// RUN: not %{narrow} WAVELIFT_CHECKS=strict-barriers %t split %{check} SPLIT
__global__ void split(int *out) {
  if (threadIdx.x < 128) {
    // SPLIT: faults.hip:[[@LINE+1]]:5: error: divergent barrier: thread (128,0,0)
    __syncthreads();
    out[0] = 1;
  } else {
    out[1] = 2;
    // SPLIT: faults.hip:[[@LINE+1]]:5: note: thread (128,0,0) waits at this barrier
    __syncthreads();
  }
}

// RUN: not %{wide} %t overrun %{check} PAST
// RUN: not %{wide} WAVELIFT_COMPILE_AFTER=1 %t overrun %{check} PAST
// RUN: %{wide} WAVELIFT_CHECKS=none %t overrun
__device__ void put(int *to, int index) {
  // PAST: faults.hip:[[@LINE+2]]:{{[0-9]+}}: error: out-of-bounds write of 4 bytes at offset 2000 of a managed allocation, which has 2000 bytes [out-of-bounds]
  // PAST-NEXT: in kernel overrun(int*), block (1,0,0), thread (244,0,0), on gfx90a
  to[index] = 1;
}
// PAST-NEXT: faults.hip:[[@LINE+1]]:{{[0-9]+}}: note: called from here
__global__ void overrun(int *out) { put(out, blockIdx.x * 256 + threadIdx.x); }

// RUN: not %{narrow} %t neighbour %{check} NEIGHBOUR
// NEIGHBOUR: error: out-of-bounds read of 4 bytes at offset -4 of the shared variable 'second', which has 1024 bytes
// NEIGHBOUR: result
__global__ void neighbour(int *out) {
  __shared__ int first[256], second[256];
  int t = threadIdx.x;
  first[t] = second[t] = t;
  __syncthreads();
  out[t] = first[t ^ 1] + second[t - 1];
}

// RUN: not %{wide} %t dynamic %{check} DYNAMIC
// DYNAMIC: error: out-of-bounds write of 4 bytes at offset 512 of the dynamic shared memory, which has 512 bytes
__global__ void dynamic(int *) {
  extern __shared__ int s[];
  s[threadIdx.x] = 1;
}

// RUN: not %{wide} %t local %{check} LOCAL
// LOCAL: error: out-of-bounds write of 4 bytes at offset 400 of a local variable, which has 400 bytes
__global__ void local(int *out) {
  volatile int values[100];
  values[threadIdx.x] = 1;
  out[1] = values[*out];
}

// RUN: not %{wide} %t freed %{check} FREED
// FREED: error: write of 4 bytes at offset 0 of a managed allocation of 2000 bytes that has been freed [use-after-free]
// RUN: not %{wide} %t null %{check} NULL
// NULL: error: write of 4 bytes through a null pointer [null-pointer]
// RUN: not %{wide} %t host %{check} HOST
// HOST: error: write of 4 bytes outside all device memory
// RUN: not %{wide} %t registered %{check} REGISTERED
// REGISTERED: error: write of 4 bytes through a host pointer to registered memory; {{.*}} hipHostGetDevicePointer gives [host-pointer]
// REGISTERED: result 7
__global__ void seven(int *out) { out[threadIdx.x] = 7; }

// RUN: not %{narrow} %t asserts %{check} ASSERTS
__global__ void asserts(int *out) {
  // ASSERTS: Device-side assertion `threadIdx.x != 70' failed.
  // ASSERTS: faults.hip:[[@LINE+2]]:{{[0-9]+}}: error: an assertion failed [assertion]
  // ASSERTS-NEXT: thread (70,0,0)
  assert(threadIdx.x != 70);
}

// RUN: not %{wide} %t traps %{check} TRAPS
__global__ void traps(int *out) {
  // TRAPS: faults.hip:[[@LINE+1]]:{{[0-9]+}}: error: the thread trapped [trap]
  if (*out == 0) __builtin_trap();
}

// A lane cannot wait for another of its own wavefront.
// RUN: not %{wide} WAVELIFT_STEP_LIMIT=100000 %t spins %{check} SPINS
__global__ void spins(int *out) {
  // SPINS: faults.hip:[[@LINE+2]]:{{[0-9]+}}: error: the kernel hangs: the block has reached the step limit of 100000 [hang]
  // SPINS: the other lanes of the wavefront cannot go on
  while (atomicCAS(out, 0, 1)) {}
  atomicExch(out, 0);
}

// RUN: not %{wide} %t assembly %{check} ASSEMBLY
// ASSEMBLY: error: the simulator does not support the inline assembly 'v_not_b32 $0, $1' [unsupported]
__global__ void assembly(int *out) { asm("v_not_b32 %0, %1" : "=v"(out[0]) : "v"(out[1])); }

// RUN: not %{wide} %t interface %{check} INTERFACE
// INTERFACE: wavelift: error: the simulator does not support hipConfigureCall

// RUN: %{wide} WAVELIFT_CHECKS=no-fresh %t junk %{check} JUNK
// JUNK: global dbdbdbdb shared dbdbdbdb private dbdbdbdb
__global__ void junk(int *fresh) {
  __shared__ volatile int s;
  volatile int mine;
  printf("global %x shared %x private %x\n", *fresh, s, mine);
}

int main(int, char **arguments) {
  std::string chosen = arguments[1];
  int *out = managed<int>(500), plain[256], *result = out;
#define CASE(kernel) if (chosen == #kernel) kernel<<<2, 256, 512>>>(out)
  CASE(tail); CASE(mask); CASE(race); CASE(reuse); CASE(halves); CASE(early); CASE(split);
  CASE(overrun); CASE(neighbour); CASE(dynamic); CASE(local); CASE(asserts); CASE(traps);
  CASE(assembly);
  if (chosen == "spins") spins<<<1, 256>>>(out);
  if (chosen == "freed") OK(hipFree(out));
  if (chosen == "freed") seven<<<1, 1>>>(out);
  if (chosen == "null") seven<<<1, 1>>>(nullptr);
  if (chosen == "registered") OK(hipHostRegister(plain, sizeof plain, hipHostRegisterDefault));
  if (chosen == "registered" || chosen == "host") seven<<<1, 256>>>(result = plain);
  if (chosen == "interface") OK(hipConfigureCall(1, 1));
  if (chosen == "junk") OK(hipMalloc(&out, 4));
  if (chosen == "junk") junk<<<1, 1>>>(out);
  OK(hipDeviceSynchronize());
  printf("result %d\n", *result);
}
