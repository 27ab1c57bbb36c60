// Calls that build under ROCm and behave differently.
// RUN: rm -rf %t && not wavelift port %s -o %t 2>&1 | grep '\[library-behavior\]$' \
// RUN:   | FileCheck %s --implicit-check-not=library-behavior]

#include <cstdio>
#include <cublasLt.h>
#include <cuda.h>
#include <cudnn.h>
#include <curand.h>
#include <cusparse.h>
#include <dlfcn.h>

void products(cusparseHandle_t h, cusparseOperation_t op, cusparseSpMatDescr_t a, cusparseDnMatDescr_t b,
              cusparseSpMMAlg_t algorithm, cudaDataType type, void *p) {
  cusparseDnMatDescr_t narrow, wide, any;
  cusparseCreateDnMat(&narrow, 8, 8, 8, p, CUDA_R_16F, CUSPARSE_ORDER_ROW);
  cusparseCreateDnMat(&wide, 8, 8, 8, p, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  cusparseCreateDnMat(&any, 8, 8, 8, p, type, CUSPARSE_ORDER_ROW);
  cusparseSpMM(h, op, op, p, a, b, p, narrow, CUDA_R_32F, algorithm, p);
  // CHECK: [[@LINE-1]]:3: error: this fails at run time: hipSPARSE {{.*}}
  cusparseSpMM(h, op, op, p, a, b, p, wide, CUDA_R_32F, algorithm, p);
  cusparseSpMM(h, op, op, p, a, b, p, any, type, algorithm, p);
  // CHECK: [[@LINE-1]]:3: error: if this is in half precision{{.*}}
  cudaDataType typeOf(void *);
  cusparseCreateDnMat(&any, 8, 8, 8, p, typeOf(p), CUSPARSE_ORDER_ROW);
  cusparseSpMM(h, op, op, p, a, b, p, any, typeOf(p), algorithm, p);
  // CHECK: [[@LINE-1]]:3: error: if this is in half precision{{.*}}
}

void descriptions(cublasLtMatmulDesc_t *made, bool isHalf) {
  cublasComputeType_t sums = isHalf ? CUBLAS_COMPUTE_16F : CUBLAS_COMPUTE_32F;
  cublasLtMatmulDescCreate(made, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescCreate(made, sums, isHalf ? CUDA_R_16F : CUDA_R_32F);
  // CHECK: [[@LINE-1]]:3: error: hipBLASLt refuses CUBLAS_COMPUTE_16F{{.*}}
}

const float expected[] = {0.74022f, 0.43845f, 0.51701f};
void seed(curandGenerator_t generator) { curandSetPseudoRandomGeneratorSeed(generator, 1); }
// CHECK: [[@LINE-1]]:42: error: hipRAND gives other numbers{{.*}}

const cudnnDataType_t precision = CUDNN_DATA_DOUBLE;
// CHECK: [[@LINE-1]]:35: error: operations on this type return CUDNN_STATUS_NOT_SUPPORTED{{.*}}

__device__ unsigned multiprocessor() {
  unsigned id;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

__global__ void count(int *perMultiprocessor, unsigned *perBlock, int slots) {
  const unsigned own = multiprocessor();
  atomicAdd(&perMultiprocessor[own], 1);
  // CHECK: [[@LINE-1]]:32: error: a multiprocessor's identifier can exceed{{.*}}
  atomicAdd(&perMultiprocessor[own % slots], 1);
  perBlock[blockIdx.x] = own;
}

void load(CUmodule *module) {
  cuModuleLoad(module, "kernels.ptx");
  // CHECK: [[@LINE-1]]:24: error: AMD GPUs load only code objects{{.*}}
  cuModuleLoad(module, "kernels.fatbin");
  // CHECK: [[@LINE-1]]:24: error: AMD GPUs load only code objects{{.*}}
  cuModuleLoadData(module, ".version 8.0\n" ".target sm_80\n");
  // CHECK: [[@LINE-1]]:28: error: AMD GPUs cannot run this PTX{{.*}}
}

void *lookUp() {
  dlsym(dlopen("libm.so.6", RTLD_NOW), "cos");
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  // CHECK: [[@LINE-1]]:25: error: a system with AMD GPUs has no such library{{.*}}
  return dlsym(driver, "cuInit");
  // CHECK: [[@LINE-1]]:10: error: ROCm's libraries export no "cuInit"{{.*}}
}

__global__ void edge(cudaSurfaceObject_t surface) { surf1Dwrite(0, surface, -4, cudaBoundaryModeClamp); }
// CHECK: [[@LINE-1]]:81: error: HIP's surfaces have no boundary modes{{.*}}

void *original(const char *name) { return dlsym(RTLD_NEXT, name); }
// CHECK: [[@LINE-1]]:49: error: this may intercept CUDA's functions{{.*}}
