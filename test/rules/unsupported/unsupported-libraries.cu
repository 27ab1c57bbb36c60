// What has no counterpart is reported with the route that AMD GPUs have.
// RUN: rm -rf %t && not wavelift port %s -o %t 2>&1 | grep '\[unsupported\]$' \
// RUN:   | FileCheck %s --implicit-check-not=unsupported]

#include <cudnn.h>
#include <cutlass/gemm/device/gemm.h>
// CHECK: [[@LINE-1]]:11: error: {{.*}}Composable Kernel{{.*}}
#include <npp.h>
// CHECK: [[@LINE-1]]:11: error: {{.*}}RPP{{.*}}

cudnnTensorDescriptor_t covered;
cudnnRNNDescriptor_t recurrent;
// CHECK: [[@LINE-1]]:1: error: {{.*}}miopenRNN{{.*}}

__global__ void child() {}

__global__ void parent(void **memory) {
  child<<<1, 1>>>();
  // CHECK: [[@LINE-1]]:8: error: kernels on AMD GPUs cannot launch kernels{{.*}}
  cudaMalloc(memory, 4);
  // CHECK: [[@LINE-1]]:3: error: kernels on AMD GPUs cannot call 'cudaMalloc'{{.*}}
}

void host(void **memory) {
  cudaMalloc(memory, 4);
  parent<<<1, 1>>>(memory);
}
