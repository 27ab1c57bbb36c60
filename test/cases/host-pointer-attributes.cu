// RUN: %fixture
// cudaPointerGetAttributes succeeds on plain host memory, calls it unregistered and leaves no
// pending error. A dispatcher relies on that to decide whether its input has to be uploaded.
#include "check.h"

__global__ void square(const int *in, int *out) {
  out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
}

static void squareFromAnywhere(const int *in, int n, cudaMemoryType wantType, int *out) {
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, in));
  CHECK(cudaGetLastError());
  bool onDevice = attributes.type == cudaMemoryTypeDevice;
  if (attributes.type != wantType || (onDevice && attributes.device != 0)) {
    printf("got type %d on device %d, want %d\n", attributes.type, attributes.device, wantType);
    exit(1);
  }
  if (!onDevice) {
    CHECK(cudaMemcpy(out, in, n * sizeof(int), cudaMemcpyHostToDevice));
    in = out;
  }
  square<<<1, n>>>(in, out);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}

int main() {
  const int n = 200;
  auto in = sample<int>(n, -900, 900), want = in;
  for (int &v : want) v *= v;
  int *pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, n * sizeof(int)));
  for (int i = 0; i < n; i++) pinned[i] = in[i];

  Buffer<int> dIn(in), dFromPlain(n, -1), dFromPinned(n, -1), dFromDevice(n, -1);
  squareFromAnywhere(in.data(), n, cudaMemoryTypeUnregistered, dFromPlain.ptr);
  squareFromAnywhere(pinned, n, cudaMemoryTypeHost, dFromPinned.ptr);
  squareFromAnywhere(dIn.ptr, n, cudaMemoryTypeDevice, dFromDevice.ptr);
  dFromPlain.expect("plain", want);
  dFromPinned.expect("pinned", want);
  dFromDevice.expect("device", want);
  CHECK(cudaFreeHost(pinned));
  puts("PASS");
}
