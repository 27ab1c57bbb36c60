// The ways in which programs spell and pass groups.
// RUN: %fixture --style=dual
#include "check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

using namespace cooperative_groups;
namespace detail { constexpr int warp_tile = 32; }
using detail::warp_tile;

struct Best { float value; int index; };

template <unsigned Size, class Parent> __device__ Best best(const thread_block_tile<Size, Parent> &tile, Best mine) {
  return cooperative_groups::reduce(tile, mine, [](Best a, Best b) { return a.value < b.value ? b : a; });
}
__device__ int first(thread_block_tile<32> tile, int value) { return tile.shfl(value, 0); }
__device__ int count(thread_group group) { sync(group); return group.size(); }

__global__ void kernel(int *out) {
  const thread_block block = this_thread_block();
  const auto warp = tiled_partition<warp_tile>(block);
  static_assert(decltype(warp)::num_threads() == 32, "a tile's size is a constant");
  const int rank = block.thread_rank();
  int *mine = out + 4 * rank;
  mine[0] = best(tiled_partition<8>(warp), {float(rank % 8 == 5), rank}).index;
  mine[1] = first(warp, rank);
  mine[2] = count(block) + count(warp) + count(tiled_partition(block, 4));
  mine[3] = __half2int_rn(reduce(warp, __float2half(2), plus<__half>()));
}

int main() {
  std::vector<int> want;
  for (int rank = 0; rank < 96; rank++) want.insert(want.end(), {rank / 8 * 8 + 5, rank / 32 * 32, 96 + 32 + 4, 64});
  Buffer<int> out(want.size(), -1);
  kernel<<<1, dim3(12, 8)>>>(out.ptr);
  out.expect("out", want);
  puts("PASS");
}
