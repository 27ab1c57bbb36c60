// The random library's host generator next to a device-side generator state,
// each from its own header.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: <hiprand/hiprand_kernel.h>
// CHECK: hiprand_normal(&state)
// CHECK: hiprandGenerateUniform(
#include <curand.h>
#include <curand_kernel.h>

__global__ void jitter(float *v, unsigned long long seed) {
  curandStateMRG32k3a_t state;
  curand_init(seed, threadIdx.x, 0, &state);
  v[threadIdx.x] += curand_normal(&state);
}

curandStatus_t randomize(float *v, int n) {
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandSetPseudoRandomGeneratorSeed(generator, 5);
  const curandStatus_t status = curandGenerateUniform(generator, v, n);
  jitter<<<1, n>>>(v, 6);
  curandDestroyGenerator(generator);
  return status;
}
