// RUN: %fixture
// The four-way byte dot product in its signed and unsigned overloads.
// The same bits must give different sums in the two.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void dots(unsigned a, unsigned b, int *out) {
  out[0] = __dp4a(static_cast<int>(a), static_cast<int>(b), 1000);
  out[1] = __dp4a(a, b, 1000u);
}

int main() {
  const unsigned a = 0xfe0380c1u, b = 0x05f97f02u;
  int got[2] = {}, want[2] = {1000, 1000}, *dev;
  cudaMalloc(&dev, sizeof got);
  dots<<<1, 1>>>(a, b, dev);
  cudaMemcpy(got, dev, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  for (int shift = 0; shift < 32; shift += 8) {
    const int x = a >> shift & 255, y = b >> shift & 255;
    want[0] += static_cast<signed char>(x) * static_cast<signed char>(y);
    want[1] += x * y;
  }
  if (got[0] != want[0] || got[1] != want[1]) {
    std::printf("got %d and %d, want %d and %d\n", got[0], got[1], want[0], want[1]);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
