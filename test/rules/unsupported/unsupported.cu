// RUN: %fixture --status=1
#include <cuda_runtime.h>
#include <cuda_occupancy.h>
// FINDING: error: 'cuda_occupancy.h' has no counterpart in HIP: {{.+}} [unsupported]

#if __has_include(<nvml.h>)
#include <nvml.h>
#endif
// FINDING-NOT: nvml

#define RUNTIME(name) cuda##name
__global__ void __launch_bounds__(64, 0) bounded() {}
// FINDING: error: a launch bound must be positive{{.*}} [launch-bounds]

struct Own { int mpsEnabled; };
int query(cudaDeviceProp &properties, Own own) {
  cudaCtxResetPersistingL2Cache();
  // FINDING: error: 'cudaCtxResetPersistingL2Cache' has no counterpart
  RUNTIME(CtxResetPersistingL2Cache)();
  // FINDING: error: 'cudaCtxResetPersistingL2Cache' has no counterpart
  cudaFromTheFuture(1);
  // FINDING: error: 'cudaFromTheFuture' is not in the tables
#ifdef OPTIONAL_FEATURE
  cudaCtxResetPersistingL2Cache();
  // FINDING: remark: {{.*}} (if this conditional code is compiled)
#endif
#if CUDART_VERSION < 9000
  cudaCtxResetPersistingL2Cache();
#endif
  cudaCtxResetPersistingL2Cache();  // wavelift: ignore(unsupported)
  cudaDeviceSynchronize();
  // CHECK: hipDeviceSynchronize();
  return properties.mpsEnabled + own.mpsEnabled;
  // FINDING-NOT: error:
  // FINDING: error: 'cudaDeviceProp.mpsEnabled' has no counterpart
  // FINDING-NOT: error:
}
