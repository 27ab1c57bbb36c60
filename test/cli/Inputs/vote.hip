#include <hip/hip_runtime.h>
#include <cstdio>

__global__ void count(int *out) {
  /* é😀 */ int votes = __popc(__ballot_sync(0xffffffff, threadIdx.x % 4 == 0));
  out[threadIdx.x] = votes;
}

int main() {
  int *out, votes[64];
  (void)hipMalloc(&out, sizeof votes);
  count<<<1, 64>>>(out);
  (void)hipMemcpy(votes, out, sizeof votes, hipMemcpyDeviceToHost);
  printf("%d %d\n", votes[0], votes[63]);
}
