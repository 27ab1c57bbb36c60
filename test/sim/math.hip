// The device's math library, against the host's in double precision.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s | FileCheck %s
// RUN: wavelift run --arch gfx1030 -O3 -ffast-math -DLOOSE %s | FileCheck %s
// CHECK: PASS
#include "Inputs/expect.h"
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define FUNCTIONS(X)                                                                                     \
  X(sin(x)) X(cos(x)) X(tan(x / 50)) X(exp(x)) X(exp2(x)) X(expm1(x)) X(log(x)) X(log2(x)) X(log10(x))   \
  X(log1p(x)) X(pow(x, T(2.5))) X(sqrt(x)) X(cbrt(x)) X(1 / x) X(tanh(x)) X(atan2(x, T(3))) X(erf(x))    \
  X(asin(x / 64)) X(sinh(x)) X(hypot(x, T(7))) X(lgamma(x + 2)) X(fmod(x, T(0.75))) X(round(x))          \
  X(rint(x)) X(ldexp(x, 5)) X(T(ilogb(x))) X(fma(x, x, x)) X(fmax(x, T(9)))
#define NAME(call) #call,
#define STORE(call) *out++ = call;
const char *const names[] = {FUNCTIONS(NAME)};
constexpr int count = sizeof names / sizeof *names, points = 100;

template <class T> __host__ __device__ void evaluate(int point, T *out) {
  T x = T(0.125) + point * T(0.40625);
  FUNCTIONS(STORE)
}

template <class T> __global__ void library(T *out) { evaluate(threadIdx.x, out + threadIdx.x * count); }

template <class T> void compare(double tolerance) {
  T *got = managed<T>(points * count);
  library<<<1, points>>>(got);
  OK(hipDeviceSynchronize());
  for (int point = 0; point < points; point++) {
    double want[count];
    evaluate(point, want);
    for (int i = 0; i < count; i++)
      expect(fabs(got[point * count + i] - want[i]) <= tolerance * fmax(1, fabs(want[i])), point, names[i]);
  }
}

__global__ void special(double *values) {
  float one = values[0], third = one / 3, huge = values[1];
  values[0] = sin(values[1]);
  values[1] = sinf(huge);
  values[2] = __expf(one) + __sinf(one) + rsqrtf(4 * one);
  values[3] = __half2float(__hfma(__float2half(third), __float2half(3 * one), hsqrt(__float2half(4 * one))));
  values[4] = __bfloat162float(__float2bfloat16(third));
  values[5] = __float2int_rn(2.5f * one) + __half2float(__float2half_rd(third * 5));
  values[6] = int(huge * one);
  values[7] = __byte_perm(0x03020100 * int(one), 0x07060504, 0x7531) + __umulhi(1u << 31, 8 * int(one));
  values[8] = amd_mixed_dot(make_char4(1, -2, 3, one), make_char4(5, 6, -7, 8), 100, false);
}

int main() {
#ifdef LOOSE
  compare<float>(1e-4);
  compare<double>(1e-12);
#else
  compare<float>(1e-6);
  compare<double>(4e-15);
  double *values = managed<double>(9, 1);
  values[1] = 0x1p100;
  special<<<1, 1>>>(values);
  OK(hipDeviceSynchronize());
  EXPECT(fabs(values[0] - sin(0x1p100)) < 1e-15 && fabs(values[1] - sin(0x1p100)) < 1e-6);
  EXPECT(fabs(values[2] - (exp(1) + sin(1) + 0.5)) < 1e-6);
  EXPECT(values[3] == 3 && values[4] == 0.333984375 && values[5] == 2 + 1.666015625);
  EXPECT(values[6] == INT_MAX && values[7] == 0x07050301 + 4 && values[8] == 80);
#endif
  puts("PASS");
}
