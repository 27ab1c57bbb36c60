// Correct ways of sharing memory, of which no checker may complain, and
// results that must not depend on the number of host threads.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 --threads 1 %s -o %t > %t.one
// RUN: FileCheck %s < %t.one
// RUN: env WAVELIFT_THREADS=5 WAVELIFT_ARCH=gfx90a %t > %t.five
// RUN: env WAVELIFT_THREADS=5 WAVELIFT_ARCH=gfx1100 %t >> %t.five
// RUN: diff %t.one %t.five
#include "Inputs/expect.h"
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
namespace cg = cooperative_groups;

// The optimiser makes every lane load s[3], though only one uses it.
__global__ void discardedRead(int *out) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = t + out[256];
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
  out[t] = t == 0 ? s[3] : 0;
}

__global__ void sameValue(int *out) {
  __shared__ int base, found;
  __shared__ char bytes[256];
  *(volatile int *)&base = blockIdx.x + 40;
  int mine = *(volatile int *)&base;
  bytes[threadIdx.x * 37 % 256] = 1;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  if (threadIdx.x % 50 == 7) found = 1;
  __syncthreads();
  out[threadIdx.x] = mine + found + bytes[threadIdx.x];
}

// The first wavefront to run has to wait for the last.
__global__ void handOver(int *out) {
  __shared__ int data, lock, sum;
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = lock = sum = 0;
  __syncthreads();
  if (threadIdx.x == 255) {
    data = 42;
    __threadfence_block();
    ready = 1;
  }
  if (threadIdx.x == 0) {
    while (!ready) {}
    __threadfence_block();
    out[0] = data;
  }
  if (threadIdx.x % 64 == 0) {
    while (atomicCAS(&lock, 0, 1)) {}
    __threadfence_block();
    sum += threadIdx.x;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  out[1] = sum;
}

// The loop's first guess is a plain read, and so is the test before the maximum.
__global__ void guesses(int *out) {
  __shared__ int product, largest;
  if (threadIdx.x == 0) product = largest = 1;
  __syncthreads();
  if (threadIdx.x % 64 == 0) {
    int seen = product, assumed;
    do assumed = seen, seen = atomicCAS(&product, assumed, assumed * 3);
    while (seen != assumed);
  }
  if (int(threadIdx.x) > largest) atomicMax(&largest, int(threadIdx.x));
  __syncthreads();
  *out = product * 1000 + largest;
}

struct Totals {
  int add, min, max, bits;
  unsigned wrapped;
  unsigned long long wide;
  float single;
  double twice;
  __half2 pair;
};

__device__ void contribute(Totals &to, int value) {
  atomicAdd(&to.add, value);
  atomicMin(&to.min, -value);
  atomicMax(&to.max, value);
  atomicXor(&to.bits, 1 << value % 31);
  atomicInc(&to.wrapped, 99);
  atomicAdd(&to.wide, 1ull << 33);
  atomicMax(&to.single, float(value));
  atomicAdd(&to.twice, 0.5);
  unsafeAtomicAdd(&to.pair, __floats2half2_rn(1, 2));
}

__global__ void atomics(Totals *totals) {
  __shared__ alignas(8) char bytes[sizeof(Totals)];
  Totals &local = *reinterpret_cast<Totals *>(bytes);
  if (threadIdx.x == 0) local = totals[1];
  __syncthreads();
  contribute(totals[0], threadIdx.x);
  contribute(local, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) totals[1] = local;
}

// Both the rounding of the sum and the tickets depend on the order of the blocks.
__global__ void ordered(float *sum, int *tickets) {
  float value = 0;
  for (int i = 0; i < int(blockIdx.x * 7919 % 500); i++) value += 1.f / (i + threadIdx.x + 1);
  atomicAdd(sum, value);
  if (threadIdx.x == 0 && atomicAdd(tickets, 1) % 100 == 0) printf("block %d\n", blockIdx.x);
}

// Each block waits for the one after it.
__global__ void relay(volatile int *baton) {
  if (threadIdx.x != 0) return;
  while (*baton != int(gridDim.x - 1 - blockIdx.x)) {}
  *baton = *baton + 1;
}

__global__ void wholeGrid(int *cells) {
  cg::grid_group grid = cg::this_grid();
  int rank = grid.thread_rank();
  for (int round = 0; round < 3; round++) {
    int next = cells[(rank + 100) % grid.size()];
    grid.sync();
    cells[rank] = next + 1;
    grid.sync();
  }
}

__global__ void groups(int *out) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int sum = threadIdx.x;
  for (int step = 8; step; step /= 2) sum += tile.shfl_xor(sum, step);
  if (threadIdx.x % 4 == 1) sum += 10000 * cg::coalesced_threads().size();
  out[threadIdx.x] = sum + 1000000 * __syncthreads_count(threadIdx.x < 70);
}

int main() {
  int *out = managed<int>(1000);
  discardedRead<<<1, 256>>>(out);
  OK(hipDeviceSynchronize());
  EXPECT(out[0] == 3 && out[200] == 0);
  sameValue<<<1, 256>>>(out);
  OK(hipDeviceSynchronize());
  EXPECT(out[255] == 42);
  handOver<<<1, 256>>>(out);
  OK(hipDeviceSynchronize());
  EXPECT(out[0] == 42 && out[1] == 64 + 128 + 192);
  guesses<<<1, 256>>>(out);
  OK(hipDeviceSynchronize());
  EXPECT(*out == 81255);
  groups<<<1, 128>>>(out);
  OK(hipDeviceSynchronize());
  EXPECT(out[16] == 70000376 && out[17] == 70000376 + 10000 * hostWarpSize() / 4);

  Totals *totals = managed<Totals>(2, Totals{});
  atomics<<<1, 155>>>(totals);
  OK(hipDeviceSynchronize());
  for (const Totals &each : {totals[0], totals[1]}) {
    EXPECT(each.add == 154 * 155 / 2 && each.min == -154 && each.max == 154 && each.bits == INT_MAX);
    EXPECT(each.wrapped == 55 && each.wide == 155ull << 33 && each.single == 154 && each.twice == 77.5);
    EXPECT(__low2float(each.pair) == 155 && __high2float(each.pair) == 310);
  }

  int *counter = managed<int>(1);
  relay<<<40, 64>>>(counter);
  OK(hipDeviceSynchronize());
  EXPECT(*counter == 40);

  for (int i = 0; i < 960; i++) out[i] = i;
  void *arguments[] = {&out};
  OK(hipLaunchCooperativeKernel(wholeGrid, 10, 96, arguments, 0, 0));
  OK(hipDeviceSynchronize());
  for (int i = 0; i < 960; i++) EXPECT(out[i] == (i + 300) % 960 + 3);

  float *sum = managed<float>(1);
  ordered<<<300, 64>>>(sum, managed<int>(1));
  OK(hipDeviceSynchronize());
  // CHECK-COUNT-3: block {{[0-9]+}}
  // CHECK-NEXT: PASS
  printf("PASS %a %p\n", *sum, managed<int>(1));
}
