// A project's own fallback for mma.sync is taken only if it computes the product without tensor cores.
// RUN: %fixture --text-only

// CHECK-LABEL: void computes(
// CHECK-NEXT: !defined(__HIP__)
__device__ void computes(double *c, double a, double b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};" : "+d"(c[0]), "+d"(c[1]) : "d"(a), "d"(b));
#else
  for (int i = 0; i < 8; ++i)
    c[i / 4] += __shfl_sync(~0u, a, i % 4, 4) * __shfl_sync(~0u, b, threadIdx.x % 4 * 8 + i);
#endif
}

// CHECK-LABEL: void givesUp(
// CHECK-NOT: defined(__HIP__)
// CHECK: wavelift::ptx::mma<
__device__ void givesUp(double *c, double a, double b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};" : "+d"(c[0]), "+d"(c[1]) : "d"(a), "d"(b));
#else
  c[0] = c[1] = 0;
  return;
#endif
}
