// RUN: %fixture
// The program's own functions keep their names, even when a name starts with
// the runtime's prefix or contains a whole runtime name.
#include <cstdio>
#include <cuda_runtime.h>
#include <string>

static const char *cudaHelperInit() {
  cudaSetDevice(0);
  return __func__;
}
static const char *cudaMallocInts(int **p, int count) {
  cudaMalloc(p, count * sizeof(int));
  return __func__;
}
static const char *traced_cudaFree(void *p) {
  cudaFree(p);
  return __func__;
}

// The expected name is given backwards, so that it does not look like a name.
static bool named(const std::string &got, const std::string &backwards) {
  const std::string want(backwards.rbegin(), backwards.rend());
  if (got != want) std::printf("function is %s, want %s\n", got.c_str(), want.c_str());
  return got == want;
}

__global__ void store(int *out) { *out = 19; }

int main() {
  int result = 0, *dev = nullptr;
  bool ok = named(cudaHelperInit(), "tinIrepleHaduc");
  ok &= named(cudaMallocInts(&dev, 1), "stnIcollaMaduc");
  store<<<1, 1>>>(dev);
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  ok &= named(traced_cudaFree(dev), "eerFaduc_decart");
  if (result != 19) std::printf("result %d, want 19\n", result);
  if (!ok || result != 19) return 1;
  std::puts("PASS");
  return 0;
}

// CHECK: *cudaMallocInts(int **p
// CHECK-NEXT: hipMalloc(p,
// CHECK: *traced_cudaFree(void
// CHECK-NEXT: hipFree(p);
