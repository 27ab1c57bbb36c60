#include "sums.h"
#include <stdio.h>

#if defined(__clang__) && !defined(ANY_HOST_COMPILER)
#error "host-only files stay with the host compiler"
#endif

int main() {
  int values[64], sums[2] = {}, *device = nullptr;
  for (int i = 0; i < 64; ++i) values[i] = i;
  if (cudaMalloc((void **)&device, sizeof values + sizeof sums) != cudaSuccess) return puts("no device"), 0;
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  sumWarps(device, device + 64, 2, nullptr);
  cudaMemcpy(sums, device + 64, sizeof sums, cudaMemcpyDeviceToHost);
  printf("sums %d %d\n", sums[0], sums[1]);
}
