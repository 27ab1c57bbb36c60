// Complex magnitudes and quotients that scale their operands first, as CUDA's
// do. HIP's square them as they are, and so overflow beyond 1e19 in float, and
// divide by zero below 1e-23.

#ifndef WAVELIFT_COMPLEX_H
#define WAVELIFT_COMPLEX_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_complex.h>

#if defined(__HIP__)
#define WAVELIFT_COMPLEX_FUNCTION __host__ __device__ static inline
#else
#define WAVELIFT_COMPLEX_FUNCTION static inline
#endif

#define WAVELIFT_COMPLEX(Complex, Real, f)                                                         \
  WAVELIFT_COMPLEX_FUNCTION Real wavelift_cabs##f(Complex z) {                                     \
    const Real a = __builtin_fabs##f(z.x), b = __builtin_fabs##f(z.y);                             \
    const Real large = a > b ? a : b, ratio = (a > b ? b : a) / large;                             \
    if (large == 0 || __builtin_isinf(large)) return a + b;                                        \
    return large * __builtin_sqrt##f(1 + ratio * ratio);                                           \
  }                                                                                                \
  WAVELIFT_COMPLEX_FUNCTION Complex wavelift_cdiv##f(Complex p, Complex q) {                       \
    const Real scale = 1 / (__builtin_fabs##f(q.x) + __builtin_fabs##f(q.y));                      \
    const Real a = p.x * scale, b = p.y * scale, c = q.x * scale, d = q.y * scale;                 \
    const Real inverse = 1 / (c * c + d * d);                                                      \
    return make_##Complex((a * c + b * d) * inverse, (b * c - a * d) * inverse);                   \
  }
WAVELIFT_COMPLEX(hipFloatComplex, float, f)
WAVELIFT_COMPLEX(hipDoubleComplex, double, )
#undef WAVELIFT_COMPLEX
#undef WAVELIFT_COMPLEX_FUNCTION

#define hipCabs wavelift_cabs
#define hipCabsf wavelift_cabsf
#define hipCdiv wavelift_cdiv
#define hipCdivf wavelift_cdivf

#endif
#endif
