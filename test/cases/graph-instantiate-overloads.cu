// A captured graph instantiated through the two-, three- and five-argument forms
// of one function name. Each executable graph runs once.
// REQUIRES: rocm
// RUN: %fixture
// CHECK: wavelift/overloads.h
// CHECK: hipGraphInstantiate(&runs[0], graph);
#include <cstdio>
#include <cuda_runtime.h>

__global__ void bump(int *counter) { *counter += 10; }

int main() {
  int result = 0, *dev;
  cudaStream_t queue;
  cudaGraph_t graph;
  cudaMalloc(&dev, sizeof(int));
  cudaStreamCreate(&queue);
  cudaMemsetAsync(dev, 0, sizeof(int), queue);
  cudaStreamBeginCapture(queue, cudaStreamCaptureModeGlobal);
  bump<<<1, 1, 0, queue>>>(dev);
  cudaStreamEndCapture(queue, &graph);

  cudaGraphExec_t runs[3] = {};
  cudaGraphInstantiate(&runs[0], graph);
  cudaGraphInstantiate(&runs[1], graph, 0);
  cudaGraphInstantiate(&runs[2], graph, nullptr, nullptr, 0);
  for (cudaGraphExec_t run : runs) cudaGraphLaunch(run, queue);
  cudaStreamSynchronize(queue);
  cudaMemcpy(&result, dev, sizeof(int), cudaMemcpyDeviceToHost);
  for (cudaGraphExec_t run : runs) cudaGraphExecDestroy(run);
  cudaGraphDestroy(graph);
  cudaFree(dev);
  if (result != 30) {
    std::printf("counter %d, want 30\n", result);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
