// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='[inline-ptx]'

#define LOAD(type, to, from) asm("ld.global." #type " %0, [%1];" : "=r"(to) : "l"(from))
// CHECK: :[[@LINE-1]]:30: error: this PTX is put together by the preprocessor{{.*}} [inline-ptx]
#define APPLY(op, to) asm(#op ".u32 %0, %0, 1;" : "+r"(to))
// CHECK: :[[@LINE-1]]:23: error: this PTX is put together by the preprocessor{{.*}} [inline-ptx]
__device__ void noName(unsigned x) { APPLY(mul.lo, x); }
#define LOOP "add.u32 %0, " LOOP LOOP
// CHECK: :[[@LINE+1]]:39: error: this PTX is put together by the preprocessor{{.*}} [inline-ptx]
__device__ void endless(unsigned x) { asm(LOOP : "+r"(x)); }
#define X86(op, to) asm(#op "l $1, %0" : "+r"(to))
void host(unsigned x) { X86(add, x); }

// CHECK: :[[@LINE+1]]:{{.*}} remark: the PTX 'bar.sync' cannot be ported{{.*}} [inline-ptx]
template <int Threads> __device__ void neverUsed() { asm volatile("bar.sync 1, %0;" ::"n"(Threads)); }

__global__ void kernel(unsigned *p, float *d) {
  // CHECK: :[[@LINE+1]]:3: error: the PTX 'wgmma.fence{{.*}}' cannot be ported: {{.*}}nvcuda::wmma{{.*}} [inline-ptx]
  asm volatile("wgmma.fence.sync.aligned;");
  // CHECK: :[[@LINE+1]]:3: error: the PTX 'mma.sp{{.*}}' cannot be ported: sparse {{.*}} [inline-ptx]
  asm("mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4,%4}, {%0,%1,%2,%3}, %4, 0;"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(p[0]));
  // CHECK: :[[@LINE+1]]:3: error: the PTX 'bar.sync' cannot be ported: AMD GPUs have one barrier{{.*}} [inline-ptx]
  asm volatile("bar.sync 1, 64;");
  // CHECK: :[[@LINE+1]]:3: remark: on AMD GPUs the number of a compute unit can exceed{{.*}} [inline-ptx]
  asm volatile("mov.u32 %0, %%smid;" : "=r"(p[1]));
#ifndef __HIP_PLATFORM_AMD__
  asm volatile("griddepcontrol.wait;");
#endif
}
