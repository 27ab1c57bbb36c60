// The real hipBLAS takes each compute type that cuBLAS documents, once it is ported.
// REQUIRES: rocm
// RUN: rm -rf %t && wavelift port %s -o %t
// RUN: %compile --offload-arch=gfx90a -I%t %t/blas.cu && %real-link && %real-run | FileCheck %s
// CHECK-COUNT-11: {{^}}0 0
#include <cstdio>
#include <cublas_v2.h>
#include <initializer_list>

static void multiply(cudaDataType in, cudaDataType out, cublasComputeType_t precision) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  double one[2] = {1};
  char m[256];
  printf("%d ", cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, one, m, in, 4, m, in, 4, one, m, out, 4,
                             precision, CUBLAS_GEMM_DEFAULT));
  printf("%d\n", cublasGemmStridedBatchedEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, one, m, in, 4, 0, m, in, 4,
                                            0, one, m, out, 4, 0, 1, precision, CUBLAS_GEMM_DEFAULT));
}

int main() {
  for (auto precision : {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_32F_FAST_16F,
                         CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_PEDANTIC})
    multiply(CUDA_R_32F, CUDA_R_32F, precision);
  multiply(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F_PEDANTIC);
  multiply(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F_FAST_16F);
  multiply(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F_PEDANTIC);
  multiply(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  multiply(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I_PEDANTIC);
  multiply(CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
}
