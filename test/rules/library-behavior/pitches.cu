// RUN: %fixture
// The program takes its rows to be as far apart as on NVIDIA's GPUs.
#include "check.h"
// CHECK: #include "wavelift/pitches.h"

__global__ void number(float *image) { image[threadIdx.x * 384] = threadIdx.x; }

int main() {
  float *image, last = 0;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 320 * sizeof(float), 32);
  number<<<1, 32>>>(image);
  cudaMemcpy(&last, (char *)image + 31 * pitch, sizeof last, cudaMemcpyDeviceToHost);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(100, 2, 2));
  puts(last == 31 && volume.pitch == 512 && volume.xsize == 100 ? "PASS" : "FAIL");
}
