// A forward and an inverse transform on one plan. The inverse direction is named
// differently in other libraries.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: <hipfft/hipfft.h>
// CHECK: HIPFFT_BACKWARD
#include <cufft.h>

cufftResult roundTrip(cufftDoubleComplex *signal, int n, int batch, cudaStream_t queue) {
  cufftHandle plan;
  cufftResult status = cufftPlanMany(&plan, 1, &n, nullptr, 1, n, nullptr, 1, n, CUFFT_Z2Z, batch);
  if (status != CUFFT_SUCCESS) return status;
  cufftSetStream(plan, queue);
  status = cufftExecZ2Z(plan, signal, signal, CUFFT_FORWARD);
  if (status == CUFFT_SUCCESS) status = cufftExecZ2Z(plan, signal, signal, CUFFT_INVERSE);
  cufftDestroy(plan);
  return status;
}
