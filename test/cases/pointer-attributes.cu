// RUN: %fixture
// Pointer attributes, declared with the struct keyword, tell device, pinned and
// ordinary host memory apart.
#include <cstdio>
#include <cuda_runtime.h>

static bool hasType(const char *what, const void *p, enum cudaMemoryType want) {
  struct cudaPointerAttributes attributes {};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, p);
  if (status == cudaSuccess && attributes.type == want) return true;
  std::printf("%s: status %d, type %d, want %d\n", what, int(status), int(attributes.type),
              int(want));
  return false;
}

int main() {
  int ordinary = 0;
  void *device = nullptr, *pinned = nullptr;
  cudaMalloc(&device, 64);
  cudaMallocHost(&pinned, 64);
  bool ok = hasType("device", device, cudaMemoryTypeDevice);
  ok &= hasType("pinned", pinned, cudaMemoryTypeHost);
  ok &= hasType("ordinary", &ordinary, cudaMemoryTypeUnregistered);
  cudaFree(device);
  cudaFreeHost(pinned);
  if (!ok) return 1;
  std::puts("PASS");
  return 0;
}

// CHECK: waveliftPointerGetAttributes(
