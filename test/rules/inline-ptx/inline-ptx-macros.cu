// PTX that macros put together.
// RUN: %fixture --style=both
#include "check.h"

// CHECK: #define LOAD_PTX_f32_f(type, letter, T) do { (value) = wavelift::ptx::load
// CHECK: #define LOAD_PTX_u32_r(type, letter, T) do {
// CHECK: T value; LOAD_PTX_##type##_##letter(type, letter, T);
// DUAL: T value; WAVELIFT_PTX(asm("ld.global." #type {{.*}}, LOAD_PTX_##type##_##letter(type, letter, T););
#define LOAD(type, letter, T) \
  __device__ T load(const T *p) { T value; asm("ld.global." #type " %0, [%1];" : "=" #letter(value) : "l"(p)); return value; }
LOAD(u32, r, unsigned)
LOAD(f32, f, float)

// Two statements in one macro, whose argument also comes through another.
#define TWICE(op, x, y)                            \
  asm(#op ".u32 %0, %0, %1;" : "+r"(x) : "r"(y)); \
  asm(#op ".u32 %0, %0, 2;" : "+r"(x))
#define WITH_FIVE(name, x) TWICE(name, x, 5)

// A number becomes an operand.
// CHECK-NOT: ROTATE_PTX
#define ROTATE(x, n) asm("shf.l.wrap.b32 %0, %0, %0, " #n ";" : "+r"(x))

#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#define BITS 4
#define STORE(space) "st." space ".u32 [%0], %1;"
#define ASM asm volatile
#ifdef __LP64__
#define POINTER "l"
#else
#define POINTER "r"
#endif

// CHECK: __global__ void kernel
// CHECK-NOT: {{asm|ASM}}
__global__ void kernel(unsigned *out, const float *real) {
  unsigned x = load(out) + unsigned(load(real));
  TWICE(add, x, 10 - 1);
  out[0] = x;
  WITH_FIVE(sub, x);
  ROTATE(x, 31);
  ROTATE(x, 4);
  out[1] = x;
  asm("mov.u32 %1, " QUOTE(BITS) "; bfe.u32 %0, %0, 0, %1;" : "+r"(x) : "r"(0));
  ASM(STORE("global") : : POINTER(out + 2), "r"(x) : "memory");
}

int main() {
  Buffer<unsigned> out(3, 1);
  Buffer<float> real(1, 2);
  kernel<<<1, 1>>>(out.ptr, real.ptr);
  out.expect("out", {14, 56, 8});
  puts("PASS");
}
