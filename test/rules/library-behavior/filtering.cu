// RUN: %fixture
// A volume and a stack of layers are filtered, and a second texture of each is not.
#include "check.h"
// CHECK: #include "wavelift/filtering.h"

__global__ void sample(cudaTextureObject_t texture, bool isLayered, float *out) {
  const float x = 0.25f + threadIdx.x * 0.5f;
  out[threadIdx.x] = isLayered ? tex2DLayered<float>(texture, x, 1.25f, 1) : tex3D<float>(texture, x, 1.25f, 1);
}

bool isRight(bool isLayered, bool filters) {
  float texels[2][2][4], *out;
  for (int i = 0; i < 16; ++i) texels[i / 8][i / 4 % 2][i % 4] = i;
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(4, 2, 2);
  cudaMalloc3DArray(&array, &format, copy.extent, isLayered ? cudaArrayLayered : 0);
  copy.srcPtr = make_cudaPitchedPtr(texels, sizeof texels[0][0], 4, 2);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);

  cudaResourceDesc source = {};
  source.resType = cudaResourceTypeArray;
  source.res.array.array = array;
  cudaTextureDesc sampler = {};
  sampler.addressMode[0] = sampler.addressMode[1] = sampler.addressMode[2] = cudaAddressModeClamp;
  sampler.filterMode = filters ? cudaFilterModeLinear : cudaFilterModePoint;
  cudaTextureObject_t texture;
  if (cudaCreateTextureObject(&texture, &source, &sampler, nullptr) != cudaSuccess) return false;
  cudaMallocManaged(&out, 8 * sizeof *out);
  sample<<<1, 8>>>(texture, isLayered, out);
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  for (int i = 0; i < 8; ++i) {
    const float column = i == 0 ? 0 : i == 7 ? 3 : i * 0.5f - 0.25f;
    ok &= out[i] == (filters ? column + 3 + (isLayered ? 8 : 4) : i / 2 + 12);
  }
  return ok && cudaDestroyTextureObject(texture) == cudaSuccess;
}

int main() {
  puts(isRight(true, true) && isRight(true, false) && isRight(false, true) && isRight(false, false) ? "PASS" : "FAIL");
}
