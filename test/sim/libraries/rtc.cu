// A kernel is compiled at run time, found by its expression and launched.
// REQUIRES: rocm
// RUN: wavelift run -w --arch gfx90a --arch gfx1100 %s | FileCheck %s
// CHECK-COUNT-2: 1488 4560 broken.cu:1:
#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <string>

int main() {
  const char *header = "__device__ int scaled(int v) { return v * FACTOR; }", *name = "scale.h", *option = "-DFACTOR=3";
  const char *source = R"(#include "scale.h"
    template <class T> __global__ void sums(T *out) {
      T sum = scaled(threadIdx.x);
      for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
      if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
    })";
  nvrtcProgram program;
  const char *symbol;
  size_t bytes;
  nvrtcCreateProgram(&program, source, "sums.cu", 1, &header, &name);
  nvrtcAddNameExpression(program, "sums<int>");
  if (nvrtcCompileProgram(program, 1, &option) || nvrtcGetLoweredName(program, "sums<int>", &symbol)) return 1;
  nvrtcGetPTXSize(program, &bytes);
  std::string code(bytes, 0);
  nvrtcGetPTX(program, code.data());

  CUmodule loaded;
  CUfunction kernel;
  CUdeviceptr out;
  int sums[2];
  void *arguments[] = {&out};
  cuInit(0);
  cuMemAlloc(&out, sizeof sums);
  if (cuModuleLoadData(&loaded, code.data()) || cuModuleGetFunction(&kernel, loaded, symbol)) return 2;
  cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr);
  cuMemcpyDtoH(sums, out, sizeof sums);

  nvrtcCreateProgram(&program, "not a program", "broken.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, 0, nullptr) != NVRTC_ERROR_COMPILATION) return 3;
  nvrtcGetProgramLogSize(program, &bytes);
  std::string log(bytes, 0);
  nvrtcGetProgramLog(program, log.data());
  printf("%d %d %s\n", sums[0], sums[1], log.c_str());
}
