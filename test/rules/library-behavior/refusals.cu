// Calls that ROCm refuses or hangs on, each beside a form that it takes.
// RUN: rm -rf %t && not wavelift port %s -o %t 2>&1 | grep 'error: .*\[library-behavior\]$' \
// RUN:   | FileCheck %s --implicit-check-not=library-behavior]
// RUN: not wavelift check %s 2>&1 | grep 'error: .cudaAccessPolicyWindow. has its fields' | count 1
// RUN: FileCheck %s --check-prefix=PORT < %t/refusals.cu
#include <cublasLt.h>
#include <cublas_v2.h>

void images(cudaArray_t *array, cudaChannelFormatDesc *format, cudaResourceDesc &rows) {
  cudaMallocArray(array, format, 16384, 4);
  cudaMallocArray(array, format, 4, 20000);
  // CHECK: [[@LINE-1]]:37: error: an array has at most 16384 elements{{.*}}
  rows.res.pitch2D.pitchInBytes = 512;
  rows.res.pitch2D.pitchInBytes = 8 * sizeof(float);
  // CHECK: [[@LINE-1]]:20: error: a texture's pitch must be a multiple of 256{{.*}}
  cudaMallocMipmappedArray(nullptr, format, make_cudaExtent(8, 8, 0), 2);
  // CHECK: [[@LINE-1]]:3: error: ROCm 7.2 refuses mipmapped arrays{{.*}}
}

__global__ void together() {}
void launches() {
  cudaDeviceSetLimit(cudaLimitStackSize, 64 << 10);
  cudaDeviceSetLimit(cudaLimitStackSize, 256 << 10);
  // CHECK: [[@LINE-1]]:42: error: a thread's stack must be smaller{{.*}}
  cudaLaunchCooperativeKernel((void *)together, 8, 256, nullptr);
  cudaLaunchCooperativeKernel((void *)together, 1056, 256, nullptr);
  // CHECK: [[@LINE-1]]:49: error: a cooperative launch is refused unless{{.*}}
}

void window(cudaStreamAttrValue &value, void *start) {
  value.accessPolicyWindow = {};
  value.accessPolicyWindow = {start, 8, 1.f};
}

void count(void *calls) { ++*(int *)calls; }
void release(void *memory) { cudaFree(memory); }
// CHECK: [[@LINE-1]]:30: error: 'cudaFree' in a stream's callback can hang{{.*}}
void callbacks(void *data) {
  cudaLaunchHostFunc(0, count, data);
  cudaLaunchHostFunc(0, release, data);
}

cublasLtHandle_t products(cublasHandle_t blas, cublasOperation_t op, void *p) {
  cublasGemmEx(blas, op, op, 4, 4, 4, p, p, CUDA_R_8I, 4, p, CUDA_R_8I, 4, p, p, CUDA_R_32I, 4,
               CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
  cublasGemmEx(blas, op, op, 4, 4, 4, p, p, CUDA_R_8I, 4, p, CUDA_R_8I, 4, p, p, CUDA_R_32F, 4,
               CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  // CHECK: [[@LINE-2]]:3: error: hipBLAS multiplies 8-bit integers only{{.*}}
  return (cublasLtHandle_t)blas;
  // PORT: {{^}}  return (hipblasLtHandle_t)waveliftLtHandle(blas);
}
