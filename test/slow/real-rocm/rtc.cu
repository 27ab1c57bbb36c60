// The real hipRTC compiles ported NVRTC programs of the usual kinds, and the runtime loads them.
// REQUIRES: rocm
// RUN: rm -rf %t && wavelift port %s -o %t
// RUN: %compile --offload-arch=gfx90a,gfx1100 -I%t %t/rtc.cu && %real-link
// RUN: mkdir %t/src && echo "#define BESIDE 1" > %t/src/beside.h && cd %t
// RUN: %real-run | FileCheck %s --implicit-check-not=line
// RUN: env MOCK_ARCH=gfx1100 %real-run | FileCheck %s --implicit-check-not=line
// CHECK: done
#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

static void build(int line, const char *text, std::vector<const char *> options = {}) {
  nvrtcProgram program;
  size_t bytes = 0;
  nvrtcCreateProgram(&program, text, "src/k.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS) {
    nvrtcGetProgramLogSize(program, &bytes);
    std::string log(bytes, 0);
    nvrtcGetProgramLog(program, log.data());
    printf("line %d: %.1000s\n", line, log.c_str());
    return;
  }
  nvrtcGetPTXSize(program, &bytes);
  std::string code(bytes, 0);
  nvrtcGetPTX(program, code.data());
  CUmodule loaded;
  CUfunction kernel;
  if (cuModuleLoadData(&loaded, code.data()) || cuModuleGetFunction(&kernel, loaded, "k"))
    printf("line %d: not loaded\n", line);
}

int main() {
  cuInit(0);
  build(__LINE__, R"(extern "C" __global__ void k(float *p) { *p = __shfl_down_sync(~0u, *p, warpSize / 2); })",
        {"--gpu-architecture=compute_80", "--std=c++11", "-Dmask=1", "-DT=int"});
  build(__LINE__, R"(#include <cuda_fp16.h>
    #include <cuda_bf16.h>
    extern "C" __global__ void k(half *p, __nv_bfloat16 *q) { *p = __hadd(*p, *p); *q = __float2bfloat16(1); })");
  build(__LINE__, R"(#include <cooperative_groups.h>
    namespace cg = cooperative_groups;
    extern "C" __global__ void k(int *p) { *p = cg::tiled_partition<32>(cg::this_thread_block()).shfl(*p, 0); })");
  build(__LINE__, R"(#include <math_constants.h>
    #include <cuComplex.h>
    extern "C" __global__ void k(cuComplex *p) { *p = cuCmulf(*p, make_cuComplex(CUDART_INF_F, 0)); })");
  build(__LINE__, R"(extern "C" __global__ void k(unsigned *p, float *f) {
      unsigned lane;
      asm("mov.u32 %0, %%laneid;" : "=r"(lane));
      *p = __vadd4(p[1], lane) + __dp4a(p[1], p[2], 0u);
      *f = __fadd_rd(f[1], f[2]) + __ldcg(f + 3);
    })");
  // What the others need must not reach this one.
  build(__LINE__, R"(typedef unsigned long long uint64_t;
    extern "C" __global__ void k(uint64_t *p) { *p = 1; })", {"-rdc=true"});
  build(__LINE__, R"(float twice(float x) { return 2 * x; }
    extern "C" __global__ void k(T *p) { *p = twice(N); })",
        {"-default-device", "-DT=unsigned int", "-D N=3", "--use_fast_math", "-Xptxas -v", "-lineinfo"});
  build(__LINE__, R"(#include "beside.h"
    extern "C" __global__ void k(int *p) { *p = BESIDE; })");
  // NVRTC knows these without a header.
  build(__LINE__, R"(extern "C" __global__ void k(int *p) { assert(p != NULL); })");
  build(__LINE__, R"(extern "C" __global__ void k(ptrdiff_t *p, size_t n, clock_t *c) { printf("%p", malloc(n)); })");
  puts("done");
}
