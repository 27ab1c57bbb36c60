#include <hip/hip_runtime.h>

void wait() {
  /* é😀 */ (void)cudaDeviceSynchronize();
}
