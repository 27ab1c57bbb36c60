// Stands in for hipRTC: prints the program, with a main function that launches its kernel.
#include <hip/hiprtc.h>
#include <cstdio>

hiprtcResult hiprtcCreateProgram(hiprtcProgram *, const char *source, const char *, int,
                                 const char *const *, const char *const *) {
  printf(R"(#include <hip/hip_runtime.h>
#include <cstdio>
%s
int main() {
  int *out;
  if (hipMallocManaged(&out, 8) != hipSuccess) return 1;
  sums<<<1, 64>>>(out);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  printf("%%d %%d\n", out[0], out[1]);
})", source);
  return HIPRTC_SUCCESS;
}
