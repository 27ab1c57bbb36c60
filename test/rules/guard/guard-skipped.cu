// Conditionals that leave AMD GPUs with nothing.
// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='[guard]'

// CHECK: :[[@LINE+1]]:5: error: HIP's compiler is Clang, so it skips this device code{{.*}} [guard]
#if defined(__CUDACC__) && !defined(__clang__)
#define BOTH __host__ __device__
#else
#define BOTH
#endif
#if defined(__CUDACC__) && !defined(__clang__)
#pragma nv_diag_suppress 177
#endif

__global__ void kernel(int *p) {
// CHECK: :[[@LINE+1]]:5: error: ported code counts as architecture 900{{.*}} [guard]
#if __CUDA_ARCH__ == 800
  p[0] = 1;
#elif __CUDA_ARCH__ == 750
  p[0] = 2;
#endif
// CHECK: :[[@LINE+1]]:5: error: ported code counts as architecture 900{{.*}} [guard]
#if __CUDA_ARCH__ >= 600 && __CUDA_ARCH__ < 900
  p[1] = 1;
#endif
#if __CUDA_ARCH__ >= 300 && __CUDA_ARCH__ < 700
  __threadfence();
#endif
#if __CUDA_ARCH__ == 800
  p[2] = 1;
#else
  p[2] = 2;
#endif
}
