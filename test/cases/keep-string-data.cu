// RUN: %fixture
// String literals used as data keep their text, even when they spell runtime
// names. Each is compared with the same text assembled at run time.
#include <cstdio>
#include <cuda_runtime.h>
#include <string>

static bool same(const std::string &got, const std::string &want) {
  if (got != want) std::printf("text is '%s', want '%s'\n", got.c_str(), want.c_str());
  return got == want;
}

__global__ void length(int *out) {
  const char key[] = "cudaMemcpyAsync";
  *out = sizeof key - 1;
}

int main() {
  const std::string prefix = {'c', 'u', 'd', 'a'};
  bool ok = same("cudaMalloc", prefix + "Malloc");
  ok &= same("trace/cudaFree.csv", "trace/" + prefix + "Free.csv");
  ok &= same(R"({"status": "cudaSuccess"})", "{\"status\": \"" + prefix + "Success\"}");

  int result = 0, *dev;
  cudaMalloc(&dev, sizeof(int));
  length<<<1, 1>>>(dev);
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dev);
  if (result != 15) std::printf("device key has %d characters, want 15\n", result);
  if (!ok || result != 15) return 1;
  std::puts("PASS");
  return 0;
}

// CHECK: const char key[] = "cudaMemcpyAsync";
// CHECK: hipMalloc(&dev
