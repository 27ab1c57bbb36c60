// RUN: %fixture
// FINDING: warning: the device uses this memory
// FINDING-COUNT-2: warning: a kernel gets the host's address of registered memory
// CHECK: (wavelift::device_pointer(in), n, factor, wavelift::device_pointer(out));
// Host memory registered with the default flag in a wrapper is handed straight to a kernel, once by
// its base and once by an interior pointer. The same parameter also receives device memory.
#include "check.h"

__global__ void scale(const int *in, int n, int factor, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i] + 1;
}

static void pin(void *memory, size_t bytes) {
  CHECK(cudaHostRegister(memory, bytes, cudaHostRegisterDefault));
}

static void launchScale(const int *in, int n, int factor, int *out) {
  scale<<<(n + 127) / 128, 128>>>(in, n, factor, out);
  CHECK(cudaGetLastError());
}

int main() {
  const int n = 1024;
  const size_t bytes = 2 * n * sizeof(int);
  auto in = sample<int>(n, -1000, 1000);
  int *host = static_cast<int *>(aligned_alloc(4096, bytes));
  if (!host) return puts("out of memory"), 1;
  std::vector<int> want(2 * n), roundTrip(n);
  for (int i = 0; i < n; i++) {
    host[i] = host[n + i] = -1;
    want[i] = 3 * in[i] + 1;
    want[n + i] = 5 * in[i] + 1;
    roundTrip[i] = 2 * want[n + i] + 1;
  }

  Buffer<int> dIn(in), dOut(n, -1);
  pin(host, bytes);
  launchScale(dIn.ptr, n, 3, host);
  launchScale(dIn.ptr, n, 5, host + n);
  launchScale(host + n, n, 2, dOut.ptr);
  CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < 2 * n; i++) {
    if (host[i] == want[i]) continue;
    printf("host[%d]: got %d, want %d\n", i, host[i], want[i]);
    return 1;
  }
  dOut.expect("roundTrip", roundTrip);
  CHECK(cudaHostUnregister(host));
  free(host);
  puts("PASS");
}
