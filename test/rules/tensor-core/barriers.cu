// The barrier analysis knows which part of shared memory a warp's tile is.
// RUN: %fixture --style=both
#include "matrices.h"
#include <mma.h>
using namespace nvcuda::wmma;
using Sums = fragment<accumulator, 16, 16, 16, float>;

// Each warp keeps to its own columns, and its lanes wait for each other in the calls.
// CHECK-LABEL: void ownTile(
// CHECK-NOT: sync{{threads|warp}}
__global__ void ownTile(float *out) {
  __shared__ __align__(32) float tiles[16][64];
  const int column = threadIdx.x / 32 * 16, lane = threadIdx.x % 32;
  for (int i = lane; i < 256; i += 32) tiles[i / 16][column + i % 16] = column + i / 16;
  Sums sums;
  load_matrix_sync(sums, &tiles[0][column], 64, mem_row_major);
  store_matrix_sync(&tiles[0][column], sums, 64, mem_col_major);
  out[threadIdx.x] = tiles[3][column + lane % 16];
}

// Only the last row of another warp's tile is read.
// FINDING: warning: 'tiles' is read while another warp may still be writing it [shared-reuse]
// CHECK-LABEL: void otherTile(
// CHECK: store_matrix_sync
// CHECK-NEXT: __syncthreads();
__global__ void otherTile(float *out) {
  __shared__ __align__(32) float tiles[4][256];
  const int warp = threadIdx.x / 32;
  Sums sums;
  fill_fragment(sums, warp);
  store_matrix_sync(tiles[warp], sums, 16, mem_row_major);
  out[threadIdx.x] = tiles[3 - warp][255];
}

// ldmatrix reads all sixteen bytes of a row, and only the rows of its first eight lanes.
// FINDING: warning: 'rows' is overwritten while another warp may still be reading it [shared-reuse]
// CHECK-LABEL: void rowsOfOthers(
// CHECK-COUNT-2: __syncthreads();
// CHECK-NOT: __syncthreads();
__global__ void rowsOfOthers(float *out) {
  __shared__ __align__(16) unsigned rows[128][4];
  for (int i = 0; i < 4; ++i) rows[threadIdx.x][i] = 5;
  __syncthreads();
  unsigned pair;
  const unsigned row = __cvta_generic_to_shared(rows[127 - threadIdx.x]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(pair) : "r"(row));
  rows[threadIdx.x][3] = pair + 1;
  out[threadIdx.x] = pair + rows[threadIdx.x][3];
}

// Only the copies whose predicate holds are made, and those do not overlap.
// CHECK-LABEL: void predicated(
// CHECK-COUNT-1: __syncthreads();
// CHECK-NOT: __syncthreads();
__global__ void predicated(const float4 *in, float *out) {
  __shared__ float4 stages[256];
  for (int stage = 0; stage < 2; ++stage) {
    const unsigned to = __cvta_generic_to_shared(&stages[64 * stage + threadIdx.x]);
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.cg.shared.global [%1], [%2], 16; }"
                 :: "r"(int(threadIdx.x < 64)), "r"(to), "l"(in + stage));
  }
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  out[threadIdx.x] = stages[127 - threadIdx.x].w;
}

int main() {
  Matrix<float> out(Ints(128, -1));
  Ints want(128);
  ownTile<<<1, 128>>>(out.ptr);
  for (int i = 0; i < 128; ++i) want[i] = i / 32 * 16 + i % 16;
  out.expect("own", want);
  otherTile<<<1, 128>>>(out.ptr);
  for (int i = 0; i < 128; ++i) want[i] = 3 - i / 32;
  out.expect("other", want);
  rowsOfOthers<<<1, 128>>>(out.ptr);
  out.expect("rows", Ints(128, 11));
  Matrix<float> in(Ints{0, 0, 0, 1, 0, 0, 0, 2});
  predicated<<<1, 128>>>((const float4 *)in.ptr, out.ptr);
  for (int i = 0; i < 128; ++i) want[i] = i < 64 ? 2 : 1;
  out.expect("predicated", want);
  puts("PASS");
}
