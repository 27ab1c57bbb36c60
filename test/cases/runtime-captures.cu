// RUN: %fixture
// CHECK: #include "wavelift/copies.h"
// Empty copies and fills are captured, and synchronous ones are made beside the capture.
#include "check.h"
#include "expect.h"

__global__ void twice(int *data) { *data *= 2; }

int main() {
  int *data, value = 21;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  CHECK(cudaMalloc(&data, 64));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  CHECK(cudaMemsetAsync(data, 0, 0, stream));
  CHECK(cudaMemcpyAsync(data, data + 1, 0, cudaMemcpyDeviceToDevice, stream));
  CHECK(cudaMemset(data, 0, 64));
  CHECK(cudaMemcpy(data, &value, sizeof value, cudaMemcpyHostToDevice));
  twice<<<1, 1, 0, stream>>>(data);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGraphInstantiateWithFlags(&ready, graph, cudaGraphInstantiateFlagUseNodePriority |
                                                         cudaGraphInstantiateFlagAutoFreeOnLaunch));
  CHECK(cudaGraphLaunch(ready, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost));
  EXPECT(value == 42);
  return verdict();
}
