// Mixed-precision GEMM with the tensor-op algorithm, once with a compute type and
// once through the overload that takes a data type in its place.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: <hipblas/hipblas.h>
// CHECK: hipblasSetMathMode(blas, HIPBLAS_DEFAULT_MATH)
// CHECK: HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT)
#include <cublas_v2.h>
#include <cuda_fp16.h>

cublasStatus_t multiply(cublasHandle_t blas, int n, const __half *a, const __half *b, float *c) {
  const float one = 1, zero = 0;
  cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH);
  const cublasStatus_t status =
      cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, &one, a, CUDA_R_16F, n, b, CUDA_R_16F,
                   n, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  return cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, a, CUDA_R_16F, n, b,
                      CUDA_R_16F, n, &one, c, CUDA_R_32F, n, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}
