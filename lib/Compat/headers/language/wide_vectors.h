// CUDA 13's names for the vectors of 32 bytes. HIP has one type for each pair
// of names, and aligns it to 32 bytes.

#ifndef WAVELIFT_WIDE_VECTORS_H
#define WAVELIFT_WIDE_VECTORS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <hip/hip_runtime.h>

typedef double4 double4_16a, double4_32a;
#define make_double4_16a make_double4
#define make_double4_32a make_double4

typedef long4 long4_16a, long4_32a;
#define make_long4_16a make_long4
#define make_long4_32a make_long4

typedef longlong4 longlong4_16a, longlong4_32a;
#define make_longlong4_16a make_longlong4
#define make_longlong4_32a make_longlong4

typedef ulong4 ulong4_16a, ulong4_32a;
#define make_ulong4_16a make_ulong4
#define make_ulong4_32a make_ulong4

typedef ulonglong4 ulonglong4_16a, ulonglong4_32a;
#define make_ulonglong4_16a make_ulonglong4
#define make_ulonglong4_32a make_ulonglong4

#endif
#endif
