// The forms and attributes of cuBLAS, cuBLASLt and cuSPARSE that ROCm's libraries lack.
// REQUIRES: rocm
// RUN: %fixture --compile-only

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cusparse.h>

#if CUBLAS_VER_MAJOR < 11 || CUSPARSE_VERSION < 11000
#error the tests of versions select old code
#endif

void products(cublasHandle_t blas, const __half *a, __half *c, const __half *const *as, __half *const *cs) {
  const cublasOperation_t op = CUBLAS_OP_N;
  const cudaDataType type = CUDA_R_16F;
  const float one = 1;
  cublasSetMathMode(blas, CUBLAS_TENSOR_OP_MATH);
  // CHECK: hipblasSetMathMode(blas, HIPBLAS_DEFAULT_MATH);
  cublasHgemm(blas, op, op, 1, 1, 1, a, a, 1, a, 1, a, c, 1);
  cublasHgemmBatched(blas, op, op, 1, 1, 1, a, as, 1, as, 1, a, cs, 1, 1);
  cublasHgemmStridedBatched(blas, op, op, 1, 1, 1, a, a, 1, 1, a, 1, 1, a, c, 1, 1, 1);
  cublasSgemmEx(blas, op, op, 1, 1, 1, &one, a, type, 1, a, type, 1, &one, c, type, 1);
  cublasGemmStridedBatchedEx(blas, op, op, 1, 1, 1, &one, a, type, 1, 1, a, type, 1, 1, &one, c, type, 1, 1, 1,
                             CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
  auto in = (const void *const *)as;
  cublasGemmBatchedEx(blas, op, op, 1, 1, 1, &one, in, type, 1, in, type, 1, &one, (void *const *)cs, type, 1, 1,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cublasGemmBatchedEx(blas, op, op, 1, 1, 1, &one, in, type, 1, in, type, 1, &one, (void **)cs, type, 1, 1, type,
                      CUBLAS_GEMM_DEFAULT);
}

void complexNumbers(cublasHandle_t blas, const cuComplex *a, cuComplex *c) {
  cublasCgemm3m(blas, CUBLAS_OP_C, CUBLAS_OP_N, 1, 1, 1, a, a, 1, a, 1, a, c, 1);
  // CHECK: hipblasCgemm(blas, HIPBLAS_OP_C,
}

void hint(cublasLtMatmulPreference_t preference, unsigned bytes) {
  cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &bytes, 4);
  // CHECK: hipblasLtMatmulPreferenceSetAttribute(preference, WAVELIFT_MATMUL_PREF_HINT, &bytes, 4);
}

int scratch(cusparseHandle_t sparse, const float *values, const int *indices) {
  int bytes = 0;
  cusparseSgebsr2gebsc_bufferSize(sparse, 1, 1, 1, values, indices, indices, 2, 2, &bytes);
  return bytes;
}
