// RUN: %fixture --textures
// CHECK: #include "wavelift/surfaces.h"
// Each layer of a layered array is written through a surface, and read in a later launch.
#include "check.h"
#include "expect.h"

__global__ void paint(cudaSurfaceObject_t surface, int layer) {
  surf2DLayeredwrite(10.f * layer + threadIdx.x, surface, threadIdx.x * sizeof(float), threadIdx.y, layer);
}
__global__ void look(cudaSurfaceObject_t surface, float *out) {
  surf2DLayeredread(out + threadIdx.x, surface, 2 * sizeof(float), 1, threadIdx.x);
  if (threadIdx.x == 1) surf2DLayeredread(out + 1, surface, 8, 3, 1);
}

int main() {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.maxTexture2DLayered[2] >= 3);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(4, 4, 3),
                          cudaArrayLayered | cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  cudaTextureDesc sampler = {};
  cudaTextureObject_t texture;
  sampler.maxAnisotropy = 1;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
  Buffer<float> out(3, 0);
  float got[3];
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = out.ptr, resource.res.linear.desc = format, resource.res.linear.sizeInBytes = 4096;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
  for (int layer = 0; layer < 3; ++layer) paint<<<1, dim3(4, 4)>>>(surface, layer);
  look<<<1, 3>>>(surface, out.ptr);
  CHECK(cudaMemcpy(got, out.ptr, sizeof got, cudaMemcpyDeviceToHost));
  EXPECT(got[0] == 2 && got[1] == 12 && got[2] == 22);
  return verdict();
}
