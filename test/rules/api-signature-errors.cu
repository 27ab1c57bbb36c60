// Collisions that have no safe fix.
// RUN: rm -rf %t && not wavelift port %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

#include <cublas_v2.h>
#include <cuda.h>
#include <cusparse.h>

struct Release {
  void operator()(cublasHandle_t handle) const { cublasDestroy(handle); }
  void operator()(cusparseHandle_t handle) const { cusparseDestroy(handle); }
  // CHECK: [[@LINE-1]]:8: error: this overload of 'operator' redefines another{{.*}} [api-signature]
  // CHECK: [[@LINE-3]]:8: note: the other one is here
};

void print(void *host);
void print(CUdeviceptr device);
// CHECK: [[@LINE-1]]:6: error: this overload of 'print' redefines another

template <class Status> struct Traits;
template <> struct Traits<cudaError_t> {};
template <> struct Traits<cublasStatus_t> {};
template <> struct Traits<CUresult> {};
// CHECK: [[@LINE-1]]:20: error: this specialisation of 'Traits' redefines another
