// Collisions that have no safe fix.
// RUN: rm -rf %t && not wavelift port %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

#include <cublas_v2.h>
#include <cuda.h>
#include <cusparse.h>

cublasOperation_t operation(bool transposes, int which) {
  if (which == 0) return (cublasOperation_t)1;
  // CHECK: [[@LINE-1]]:27: error: 'cublasOperation_t' has other numbers in HIP (HIPBLAS_OP_N is 111, not 0)
  if (which == 1) return static_cast<cublasOperation_t>(transposes);
  // CHECK: [[@LINE-1]]:38: error: 'cublasOperation_t' has other numbers
  // CHECK-NOT: warning:
  return (cublasOperation_t)(transposes ? CUBLAS_OP_T : CUBLAS_OP_N);
}
cudaMemcpyKind sameNumbers = (cudaMemcpyKind)1;
int size = sizeof(cublasOperation_t) * 2;
void unnamed(cublasOperation_t) noexcept;

cudaMemsetParams cleared = {0};
cudaMemsetParams listed = {nullptr, 0, 7, 4, 16, 1};
// CHECK: [[@LINE-1]]:27: error: 'cudaMemsetParams' has its fields in another order in HIP (field 2 is elementSize, not pitch)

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

// Macros hide where the argument with too many consts is.
#define IN_STREAM copy, 0
#define CALL(function, ...) function(__VA_ARGS__)
void copyToPeer(const cudaMemcpy3DPeerParms *copy) {
  cudaMemcpy3DPeerAsync(IN_STREAM);
  // CHECK: [[@LINE-1]]:3: error: 'hipMemcpy3DPeerAsync' takes a 'cudaMemcpy3DPeerParms *' as argument 1
  CALL(cudaMemcpy3DPeer, copy);
  // CHECK: [[@LINE-1]]:8: error: 'hipMemcpy3DPeer' takes a 'cudaMemcpy3DPeerParms *' as argument 1
}
