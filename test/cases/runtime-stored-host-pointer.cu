// RUN: %fixture
// CHECK: linkUp<<<1, 4>>>(table.ptr, values);
// The kernel only stores addresses of registered memory, for the host to use.
#include "check.h"
#include "expect.h"

__global__ void linkUp(int **table, int *base) { table[threadIdx.x] = base + threadIdx.x; }

int main() {
  int *values = new int[1024], *links[4];
  CHECK(cudaHostRegister(values, 4096, 0));
  Buffer<int *> table(4, nullptr);
  linkUp<<<1, 4>>>(table.ptr, values);
  CHECK(cudaMemcpy(links, table.ptr, sizeof links, cudaMemcpyDeviceToHost));
  CHECK(cudaHostUnregister(values));
  EXPECT(links[2] == values + 2);
  return verdict();
}
