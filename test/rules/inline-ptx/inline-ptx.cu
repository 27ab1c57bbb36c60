// RUN: %fixture --style=both
#include "check.h"

// CHECK: {{^}}#define FIELD(to, from) (to) = wavelift::ptx::bfe<unsigned>((from), 4, 8)
#define FIELD(to, from) asm("bfe.u32 %0, %1, 4, 8;" : "=r"(to) : "r"(from))
#define END ";\n\t"

// CHECK: {{^}}  sum = wavelift::ptx::add_cc<unsigned>(a, b, wavelift::ptx::carry());
__device__ unsigned addLow(unsigned a, unsigned b) {
  unsigned sum;
  asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
  return sum;
}
// CHECK: {{^}}  sum = wavelift::ptx::addc<unsigned>(a, b, wavelift::ptx::carry());
__device__ unsigned addHigh(unsigned a, unsigned b) {
  unsigned sum;
  asm volatile("addc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
  return sum;
}

template <int Table> __device__ unsigned logic(unsigned a, unsigned b, unsigned c) {
  // CHECK: {{^}}  a = wavelift::ptx::lop3(a, b, c, Table);
  __asm__ __volatile__("lop3.b32 %0, %0, %1, %2, %3;" : "+r"(a) : "r"(b), "r"(c), "n"(Table));
  return a;
}

__global__ void run(unsigned *out) {
  unsigned *mine = out + 6 * threadIdx.x, t = threadIdx.x, next = 0;
  FIELD(mine[0], 0x12340 + 16 * t);
  addLow(~0u, t % 2);
  mine[1] = addHigh(5, 0);
  mine[2] = logic<0x96>(t, 1, 2);
  // An operand with a side effect is evaluated once, however often it is used.
  // CHECK: {{^}}  if (t < 64) {
  // CHECK-NEXT: {{^}}    auto &&ptx_0 = mine[3];
  // CHECK-NEXT: {{^}}    const auto ptx_1 = (++next);
  if (t < 64) asm("add.u32 %0, %1, %1;" : "=r"(mine[3]) : "r"(++next));
  else mine[3] = 2;
  asm("{ .reg .u32 old" END "mov.u32 old, %%laneid" END "add.u32 old, old, %1" END "mov.u32 %0, old; }"
      : "=r"(t) : "r"(t));
  mine[4] = t;
  unsigned *moved;
  asm("add.u64 %0, %1, 20;" : "=l"(moved) : "l"(mine));
  asm volatile("st.global.u32 [%0], %1;" ::"l"(moved), "r"(warpSize) : "memory");
  // CHECK: {{^}}  asm volatile("" ::: "memory");
  asm volatile("" ::: "memory");
}

#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
// CHECK: {{^}}void relax() { asm volatile("pause;"); }
void relax() { asm volatile("pause;"); }
#endif

int main() {
  std::vector<unsigned> want;
  for (unsigned t = 0; t < 96; t++)
    want.insert(want.end(), {0x34 + t, 5 + t % 2, t ^ 3, 2, t + t % 32, 32});
  Buffer<unsigned> got(want.size(), 0);
  run<<<1, 96>>>(got.ptr);
  got.expect("result", want);
  puts("PASS");
}
