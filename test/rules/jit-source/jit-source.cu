// RUN: %fixture --style=both --compile-only
// REQUIRES: rocm
// What hipRTC would be given compiles with no other headers, and is right at both widths.
// RUN: cd %t && for style in hip dual; do \
// RUN:   g++ -x c++ %host-flags -I%t/$style -I%t/$style/wavelift/forward \
// RUN:     $(test $style = hip || echo -include %t/dual/wavelift/cuda_to_hip.h) \
// RUN:     %t/$style/jit-source.cu %S/Inputs/jit-source-printer.cpp -o %t/print && \
// RUN:   %t/print > %t/$style.hip && \
// RUN:   wavelift run --arch gfx90a --arch gfx1100 -iquotegiven %t/$style.hip | grep -c '^496 1520$' | grep 2 || exit 1; done
#include <nvrtc.h>
#include <cstdio>
#include <string>

const char *helper = R"(
__device__ int total(int v) {
  for (int step = warpSize / 2; step > 0; step /= 2) v += __shfl_down_sync(0xffffffff, v, step);
  return v;
}
)";
// CHECK: step = wavelift::warpSize / 2; {{.*}} wavelift::shfl_down_sync(0xffffffff, v, step);
// DUAL: step = wavelift::warpSize / 2; {{.*}} v += __shfl_down_sync(0xffffffff, v, step);

int main() {
  std::string source = helper;
  source += "extern \"C\" __global__ void sums(int *out) {\n"
            "  int sum = total(threadIdx.x);\n";
  source += "  if (threadIdx.x % warpSize == 0) out[threadIdx.x / 32] = sum;\n}\n";
  // CHECK: "  if (threadIdx.x % wavelift::warpSize == 0) out
  // DUAL: "  if (threadIdx.x % wavelift::warpSize == 0) out
  nvrtcProgram program;
  if (nvrtcCreateProgram(&program, source.c_str(), "sums.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS)
    printf("no kernel with __shfl_down_sync or warpSize, and no cudaMalloc\n");
  // CHECK: if (waveliftRtcCreateProgram(&program,
  // CHECK-NEXT: "no kernel with __shfl_down_sync or warpSize, and no cudaMalloc\n"
  // DUAL: if (waveliftRtcCreateProgram(&program,
}
