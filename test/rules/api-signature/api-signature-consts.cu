// Parameters that lack one of CUDA's consts in HIP.
// REQUIRES: rocm
// RUN: %fixture --disable=library-behavior --style=both --compile-only
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cusparse.h>

// CHECK: hipMemcpy3DPeer(const_cast<hipMemcpy3DPeerParms *>(&fixed));
// CHECK: hipMemcpy3DPeer(&open);
void copy(const cudaMemcpy3DPeerParms &fixed, cudaMemcpy3DPeerParms open) {
  cudaMemcpy3DPeer(&fixed);
  cudaMemcpy3DPeer(&open);
}

// CHECK: hipblasSgetriBatched(blas, 2, const_cast<float *const *>(fixed), 2, const_cast<int *>(order), out, 2, info, 1);
// CHECK: hipblasSgetriBatched(blas, 2, out, 2, nullptr, out, 2, info, 1);
// CHECK: hipblasSgetriBatched(blas, 2, const_cast<float *const *>(listed), 2, info, out, 2, info, 1);
void invert(cublasHandle_t blas, const float **fixed, const int *order, float *const *out, int *info) {
  cublasSgetriBatched(blas, 2, fixed, 2, order, out, 2, info, 1);
  cublasSgetriBatched(blas, 2, out, 2, nullptr, out, 2, info, 1);
  const float *listed[] = {fixed[0]};
  cublasSgetriBatched(blas, 2, listed, 2, info, out, 2, info, 1);
}

// The cast suits the instance that needs none as well.
// CHECK: hipblasZgetriBatched(blas, 2, const_cast<hipDoubleComplex *const *>(in), 2, info, out, 2, info, 1);
template <class T> void invertAny(cublasHandle_t blas, T *const *in, cuDoubleComplex **out, int *info) {
  cublasZgetriBatched(blas, 2, in, 2, info, out, 2, info, 1);
}
void invertBoth(cublasHandle_t blas, const cuDoubleComplex **fixed, cuDoubleComplex **out, int *info) {
  invertAny(blas, fixed, out, info);
  invertAny(blas, out, out, info);
}

// CHECK: #define MAKE(shape) hipMipmappedArrayCreate(&made, const_cast<HIP_ARRAY3D_DESCRIPTOR *>(shape), 1)
#define MAKE(shape) cuMipmappedArrayCreate(&made, shape, 1)
void make(CUmipmappedArray made, const CUDA_ARRAY3D_DESCRIPTOR *shape) { MAKE(shape); }

// CHECK: x, y, (void *)(result), HIP_R_32F, size);
void measure(cusparseHandle_t sparse, cusparseSpVecDescr_t x, cusparseDnVecDescr_t y, const float *result,
             size_t *size) {
  cusparseSpVV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, x, y, result, CUDA_R_32F, size);
}
