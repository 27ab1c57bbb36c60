// Run-time compilation of a kernel held in a string, loaded through the driver API.
// The architecture option and the kind of output are specific to this toolkit.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: waveliftRtcCompileProgram(program, 1, options)
// CHECK: hiprtcGetCode(program
#include <cuda.h>
#include <nvrtc.h>
#include <vector>

CUfunction buildKernel() {
  const char *source = "extern \"C\" __global__ void clear(int *v) { v[threadIdx.x] = 0; }";
  const char *options[] = {"--gpu-architecture=compute_90"};
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "clear.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, 1, options) != NVRTC_SUCCESS) return nullptr;
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::vector<char> image(size);
  nvrtcGetPTX(program, image.data());
  nvrtcDestroyProgram(&program);
  CUmodule module;
  CUfunction kernel = nullptr;
  cuModuleLoadData(&module, image.data());
  cuModuleGetFunction(&kernel, module, "clear");
  return kernel;
}
