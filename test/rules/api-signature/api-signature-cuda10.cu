// Texture references and other spellings of CUDA 10 that later releases dropped.
// REQUIRES: rocm
// RUN: %fixture --compile-only

#include <cuda_runtime.h>

texture<float, 1, cudaReadModeElementType> samples;
texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> image;
// CHECK: texture<uchar4, hipTextureType2D, hipReadModeNormalizedFloat> image;

__global__ void read(float *out) { *out = tex1Dfetch(samples, 0) + tex2D(image, 0.5f, 0.5f).x; }

void bind(float *memory, cudaArray *array) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  size_t offset;
  image.filterMode = cudaFilterModeLinear;
  image.addressMode[0] = cudaAddressModeClamp;
  cudaBindTexture(0, samples, memory, 64);
  cudaBindTexture(&offset, samples, memory);
  cudaBindTexture2D(NULL, image, memory, format, 4, 4, 256);
  cudaBindTextureToArray(image, array);
  cudaBindTextureToArray(image, array, format);
  cudaMemcpyToArray(array, 0, 0, memory, 64, cudaMemcpyDeviceToDevice);
  cudaThreadSynchronize();
  // CHECK: hipDeviceSynchronize();
  cudaUnbindTexture(samples);
  cudaThreadExit();
}
