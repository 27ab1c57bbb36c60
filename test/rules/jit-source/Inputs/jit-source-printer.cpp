// Stands in for hipRTC: prints the program, with a main function that launches its kernel,
// and writes the headers that come with it into `given`.
#include <hip/hiprtc.h>
#include <cstdio>
#include <filesystem>
#include <fstream>

hiprtcResult hiprtcCreateProgram(hiprtcProgram *, const char *source, const char *, int count,
                                 const char *const *headers, const char *const *names) {
  for (int i = 0; i < count; ++i) {
    const std::filesystem::path path = std::filesystem::path("given") / names[i];
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << headers[i];
  }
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
