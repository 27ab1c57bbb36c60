// Ported groups can be checked again in a unit with no other header.
// RUN: %fixture --text-only
#include <cooperative_groups.h>

__global__ void kernel(int *out) {
  __shared__ int value;
  auto block = cooperative_groups::this_thread_block();
  if (block.thread_rank() == 0) value = *out;
  block.sync();
  out[block.thread_rank() + 1] = value;
}
