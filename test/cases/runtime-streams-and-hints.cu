// RUN: %fixture
// CHECK-DAG: #include "wavelift/hints.h"
// CHECK-DAG: #include "wavelift/streams.h"
// A launch has a priority, and another stream waits for an event of the legacy stream.
#include "check.h"
#include "expect.h"
#include <cuda_profiler_api.h>

__global__ void add(int *data, int more) { *data += more; }

int main() {
  Buffer<int> data(1, 1);
  cudaStream_t stream;
  cudaEvent_t event;
  unsigned flags = 9;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaProfilerStart());
  CHECK(cudaEventCreate(&event));
  CHECK(cudaStreamGetFlags(cudaStreamLegacy, &flags));
  EXPECT(flags == cudaStreamDefault);
  add<<<1, 1, 0, cudaStreamLegacy>>>(data.ptr, 10);
  CHECK(cudaEventRecord(event, cudaStreamLegacy));
  CHECK(cudaStreamWaitEvent(stream, event, 0));

  cudaLaunchAttribute hints[2] = {};
  hints[0].id = cudaLaunchAttributePriority;
  hints[1].id = cudaLaunchAttributeCooperative;
  cudaLaunchConfig_t launch = {dim3(1), dim3(1), 0, stream, hints, 2};
  CHECK(cudaLaunchKernelEx(&launch, add, data.ptr, 100));
  hints[1].val.cooperative = 1;
  CHECK(cudaLaunchKernelEx(&launch, add, data.ptr, 1000));
  CHECK(cudaStreamSynchronize(stream));
  int sum = 0;
  CHECK(cudaMemcpy(&sum, data.ptr, sizeof sum, cudaMemcpyDeviceToHost));
  EXPECT(sum == 1111);
  CHECK(cudaProfilerStop());
  return verdict();
}
