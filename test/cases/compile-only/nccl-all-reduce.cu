// A grouped all-reduce. The function names are the same in the other library,
// but its header and the stream type are not.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: <rccl/rccl.h>
// CHECK: ncclComm_t *ranks, hipStream_t *queues
#include <cuda_runtime.h>
#include <nccl.h>

ncclResult_t sumEverywhere(float **buffers, size_t count, ncclComm_t *ranks, cudaStream_t *queues,
                           int devices) {
  ncclGroupStart();
  for (int d = 0; d < devices; ++d) {
    cudaSetDevice(d);
    ncclAllReduce(buffers[d], buffers[d], count, ncclFloat, ncclSum, ranks[d], queues[d]);
  }
  return ncclGroupEnd();
}
