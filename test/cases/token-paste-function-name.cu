// RUN: %fixture
// Runtime calls whose names are built by pasting a prefix onto a macro argument.
// Some of the pasted names differ between runtimes by more than the prefix.
#include <cstdio>
#include <cuda_runtime.h>

#define GPU(call)                                  \
  do {                                             \
    if (cuda##call != cudaSuccess) {               \
      std::printf("%s did not succeed\n", #call);  \
      return 1;                                    \
    }                                              \
  } while (0)

__global__ void square(int *v) { v[threadIdx.x] *= v[threadIdx.x]; }

int main() {
  const int n = 16;
  int *host = nullptr, *dev = nullptr;
  GPU(MallocHost(&host, n * sizeof(int)));
  GPU(Malloc(&dev, n * sizeof(int)));
  for (int i = 0; i < n; ++i) host[i] = i + 1;
  GPU(Memcpy(dev, host, n * sizeof(int), cudaMemcpyHostToDevice));
  square<<<1, n>>>(dev);
  GPU(DeviceSynchronize());
  GPU(Memcpy(host, dev, n * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < n; ++i)
    if (host[i] != (i + 1) * (i + 1)) {
      std::printf("v[%d] = %d, want %d\n", i, host[i], (i + 1) * (i + 1));
      return 1;
    }
  GPU(Free(dev));
  GPU(FreeHost(host));
  std::puts("PASS");
  return 0;
}

// CHECK: if (hip##call != hipSuccess)
// CHECK: GPU(Free(dev));
// CHECK-NEXT: GPU(HostFree(host));
