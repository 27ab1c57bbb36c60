// RUN: %fixture --text-only
// DEFINE: %{hints} = grep -oE '"amdgpu-(flat-work-group-size|waves-per-eu)"="[0-9,]*"|^attributes' | tr "\n" " " | sed "s/attributes/\n/g"
// RUN: %hipcc -I%t/hip --cuda-device-only --no-gpu-bundle-output --no-offload-arch=gfx1100 \
// RUN:   -S -emit-llvm %t/hip/launch-bounds.cu -o - | %{hints} | FileCheck %s --check-prefix=CDNA
// RUN: %hipcc -I%t/hip --cuda-device-only --no-gpu-bundle-output --no-offload-arch=gfx90a \
// RUN:   -S -emit-llvm %t/hip/launch-bounds.cu -o - | %{hints} | FileCheck %s --check-prefix=RDNA
#include <cuda_runtime.h>

template <int A, int B> struct Product { static const int value = A * B; };
#define BOUNDS(...) __launch_bounds__(__VA_ARGS__)
#define ALIAS __launch_bounds__
#define BOTH 96, 3

__global__ void __launch_bounds__(256, 2) literal() {}
__global__ void __launch_bounds__(1024, 2, 1) clamped() {}
__global__ void __launch_bounds__(BOTH) expanded() {}
__global__ void __launch_bounds__(Product<4, 32>::value, 3) computed() {}
__global__ void BOUNDS(64) noHint() {}
__global__ void __launch_bounds__(512) untouched() {}

// CHECK: #define BOUNDS(...) WAVELIFT_LAUNCH_BOUNDS(__VA_ARGS__)
// CHECK: #define ALIAS WAVELIFT_LAUNCH_BOUNDS
// CHECK: WAVELIFT_LAUNCH_BOUNDS((Product<4, 32>::value), 3) computed
// CHECK: __launch_bounds__(512) untouched
// FINDING: remark: {{.*}} worth retuning [launch-bounds]

// CDNA: "1,256" {{.*}}"2"
// CDNA: "1,1024" {{.*}}"8"
// CDNA: "1,96" {{.*}}"2"
// CDNA: "1,128" {{.*}}"2"
// CDNA: "1,64"{{ *$}}
// RDNA: "1,256" {{.*}}"8"
// RDNA: "1,1024" {{.*}}"16"
// RDNA: "1,96" {{.*}}"5"
// RDNA: "1,128" {{.*}}"6"
// RDNA: "1,64"{{ *$}}
