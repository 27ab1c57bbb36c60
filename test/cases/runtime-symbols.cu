// RUN: %fixture
// CHECK: #include "wavelift/copies.h"
// Symbols are copied in the default direction, and a managed variable serves as one before any launch.
#include "check.h"
#include "expect.h"

__constant__ int table[4];
__managed__ int counters[4];
__global__ void add() { counters[threadIdx.x] += table[threadIdx.x]; }

int main() {
  int values[4] = {1, 2, 3, 4}, back[4] = {};
  CHECK(cudaMemset(counters, 0, sizeof counters));
  CHECK(cudaMemcpyToSymbol(counters, values, 2 * sizeof(int), sizeof(int)));
  CHECK(cudaMemcpyToSymbol(table, values, sizeof values, 0, cudaMemcpyDefault));
  void *address;
  size_t bytes;
  CHECK(cudaGetSymbolAddress(&address, counters));
  CHECK(cudaGetSymbolSize(&bytes, counters));
  EXPECT(address == counters && bytes == sizeof counters);
  add<<<1, 4>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpyFromSymbolAsync(back, counters, sizeof back, 0, cudaMemcpyDefault, 0));
  CHECK(cudaDeviceSynchronize());
  EXPECT(back[0] == 1 && back[1] == 3 && back[2] == 5 && back[3] == 4);
  EXPECT(cudaMemcpyToSymbol(table, values, sizeof values, 4, cudaMemcpyDefault) == cudaErrorInvalidValue);
  return verdict();
}
