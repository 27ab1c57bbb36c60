// The libraries go through streams, captures and the checks of memory, and refuse what ROCm's do.
// REQUIRES: rocm
// RUN: wavelift run -w -lcublas -lcufft_static -o %t %s -- right | FileCheck %s --match-full-lines
// RUN: wavelift cc --simulator %s -lcublas -lcufft -lcurand -lnvToolsExt -lcudnn -lnccl -o %t.cc
// RUN: %t.cc right | FileCheck %s --match-full-lines
// RUN: objdump -p %t | grep NEEDED | not grep 'hipsparse\|MIOpen'
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefix
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <curand.h>
#include <nvtx3/nvToolsExt.h>
#include <string>

cublasHandle_t blas;
cudaStream_t stream;
float *x, *y, one = 1, host[4];

void right() {
  // CHECK: 3 3 1
  printf("%d ", cublasSgemv(blas, CUBLAS_OP_N, 4, 1, &one, x, 3, x, 1, &one, y, 1));
  printf("%d ", cublasSaxpy(blas, 4, &one, nullptr, 1, y, 1));
  printf("%d\n", cublasSaxpy(nullptr, 4, &one, x, 1, y, 1));

  // A captured call keeps the factor that it was given.
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  float factor = 2, sum;
  nvtxRangePushA("capture");
  cudaMemset(y, 0, sizeof host);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cublasSaxpy(blas, 4, &factor, x, 1, y, 1);
  cudaStreamEndCapture(stream, &graph);
  nvtxRangePop();
  factor = 100;
  cudaGraphInstantiate(&ready, graph, 0);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(ready, stream);
  cublasSasum(blas, 4, y, 1, &sum);
  // CHECK-NEXT: 60
  printf("%g\n", sum);

  // A result for the host cannot be captured.
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  // CHECK-NEXT: 1 1
  printf("%d ", cublasSasum(blas, 4, y, 1, &sum) != CUBLAS_STATUS_SUCCESS);
  printf("%d\n", cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);

  // A generator gives the device what it gives the host.
  curandGenerator_t onDevice, onHost;
  float back[4];
  curandCreateGenerator(&onDevice, CURAND_RNG_PSEUDO_DEFAULT);
  curandCreateGeneratorHost(&onHost, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(onDevice, y, 4);
  curandGenerateUniform(onHost, host, 4);
  cublasGetVector(4, sizeof(float), y, 1, back, 1);
  // CHECK-NEXT: 1
  printf("%d\n", back[3] == host[3] && back[3] > 0 && back[3] <= 1);
}

// RUN: not %t overruns %{check} OVERRUNS
// OVERRUNS: calls.cu:[[@LINE+1]]:{{.*}} error: this call of hipblasScopy reads 20 bytes at offset 0 of an allocation that has 16 [out-of-bounds]
void overruns() { cublasScopy(blas, 5, x, 1, y, 1); }

// RUN: not %t.cc misplaces %{check} MISPLACES
// MISPLACES: calls.cu:[[@LINE+1]]:{{.*}} error: this call of hipblasScopy writes through a pointer to the host's memory
void misplaces() { cublasScopy(blas, 4, x, 1, host, 1); }

// RUN: not %t accumulates %{check} ACCUMULATES
void accumulates() {
  // ACCUMULATES: calls.cu:[[@LINE+1]]:{{.*}} error: a result depends on device memory that this call of hipblasSaxpy reads
  cublasSaxpy(blas, 4, &one, x, 1, y, 1);
  cudaMemcpy(host, y, sizeof host, cudaMemcpyDeviceToHost);
}

// RUN: not %t overlaps %{check} OVERLAPS
void overlaps() {
  cufftHandle plan;
  cudaStream_t other;
  cudaStreamCreate(&other);
  cufftPlan1d(&plan, 2, CUFFT_C2C, 1);
  cufftSetStream(plan, other);
  // OVERLAPS: calls.cu:[[@LINE+3]]:{{.*}} error: this call of hipfftExecC2C uses memory{{.*}}[missing-sync]
  // OVERLAPS: calls.cu:[[@LINE+1]]:{{.*}} note: the earlier call of hipblasScopy writes
  cublasScopy(blas, 4, x, 1, y, 1);
  cufftExecC2C(plan, (cufftComplex *)y, (cufftComplex *)y, CUFFT_FORWARD);
}

// RUN: not %t lacks %{check} LACKS
// LACKS: wavelift: error: the simulator does not support hiprandCreatePoissonDistribution
void lacks() { curandCreatePoissonDistribution(1, nullptr); }

int main(int, char **arguments) {
  const float values[] = {1, 2, 3, 4};
  cudaMalloc(&x, sizeof values), cudaMalloc(&y, sizeof values);
  cublasCreate(&blas);
  cudaStreamCreate(&stream);
  cublasSetStream(blas, stream);
  cublasSetVector(4, sizeof(float), values, 1, x, 1);
#define CASE(name) if (std::string(arguments[1]) == #name) name()
  CASE(right); CASE(overruns); CASE(misplaces); CASE(accumulates); CASE(overlaps); CASE(lacks);
}
