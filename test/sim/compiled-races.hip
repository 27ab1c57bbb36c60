// Compiled code notes its reads of shared memory later than the interpreter, and finds the same races.
// REQUIRES: rocm
// RUN: not wavelift run --arch gfx90a --arch gfx1100 -o %t %s 2> %t.interpreted
// With no WAVELIFT_ARCH, it runs as gfx90a.
// RUN: env WAVELIFT_COMPILE_AFTER=1 not %t 2> %t.compiled
// RUN: env WAVELIFT_COMPILE_AFTER=1 WAVELIFT_ARCH=gfx1100 not %t 2>> %t.compiled
// RUN: grep -A2 shared-race %t.interpreted | grep -v '^--' > %t.expected
// RUN: grep -A2 shared-race %t.compiled | grep -v '^--' | diff %t.expected -
// RUN: FileCheck %s --implicit-check-not=error: --check-prefixes=CHECK,AGAIN < %t.compiled
#include "Inputs/expect.h"

// Only the last trip races, so that all of its code is compiled by then.
__global__ void writeAfterRead(int *out, int trips) {
  __shared__ int cells[128];
  int t = threadIdx.x, sum = 0;
  cells[t] = t;
  for (int trip = 0; trip < trips; ++trip) {
    __syncthreads();
    sum += cells[127 - t] + cells[t / 16];
    if (trip == trips - 1 && t == 127)
      // CHECK: [[@LINE+1]]:{{.*}} error: race {{.*}} this write from a read
      cells[100] = sum;
  }
  out[t] = sum;
}

__global__ void readAfterWrite(int *out, int trips) {
  __shared__ int cells[128];
  int t = threadIdx.x, sum = 0;
  cells[t] = t;
  for (int trip = 0; trip < trips; ++trip) {
    __syncthreads();
    if (trip == trips - 1 && t == 0) cells[3] = sum;
    // CHECK: [[@LINE+1]]:{{.*}} error: race {{.*}} this read from a write
    sum += cells[127 - t];
  }
  out[t] = sum;
}

// AGAIN: error: race {{.*}} this write from a read
// AGAIN: error: race {{.*}} this read from a write
int main() {
  int *out;
  OK(hipMalloc(&out, 128 * sizeof(int)));
  writeAfterRead<<<1, 128>>>(out, 40);
  readAfterWrite<<<1, 128>>>(out, 40);
  OK(hipDeviceSynchronize());
}
