// A matmul descriptor with a transpose, a bias epilogue and an explicit scale type.
// Not every attribute has a counterpart in other libraries.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: hipblasLtMatmulDescSetAttribute(desc
// CHECK: WAVELIFT_MATMUL_DESC_SCALE_TYPE, HIP_R_32F
#include <cublasLt.h>

template <typename T>
static void set(cublasLtMatmulDesc_t desc, cublasLtMatmulDescAttributes_t key, const T &value) {
  cublasLtMatmulDescSetAttribute(desc, key, &value, sizeof value);
}

cublasLtMatmulDesc_t describe(const float *bias) {
  cublasLtMatmulDesc_t desc = nullptr;
  cublasLtMatmulDescCreate(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  set(desc, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  set(desc, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_32F);
  return desc;
}
