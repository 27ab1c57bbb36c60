// Keeps the layout of what host files share with kernels. For a host compiler HIP has no
// `__align__`, and in C its vector types are aligned only as their elements are.

#ifndef WAVELIFT_LAYOUT_H
#define WAVELIFT_LAYOUT_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__)

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#ifndef __cplusplus
#include <hip/hip_runtime_api.h>

#define WAVELIFT_ALIGN(element)                                                                    \
  typedef element##2 wavelift_##element##2 __align__(sizeof(element##2));                          \
  typedef element##4 wavelift_##element##4 __align__(sizeof(element##4));
WAVELIFT_ALIGN(char)
WAVELIFT_ALIGN(uchar)
WAVELIFT_ALIGN(short)
WAVELIFT_ALIGN(ushort)
WAVELIFT_ALIGN(int)
WAVELIFT_ALIGN(uint)
WAVELIFT_ALIGN(long)
WAVELIFT_ALIGN(ulong)
WAVELIFT_ALIGN(longlong)
WAVELIFT_ALIGN(ulonglong)
WAVELIFT_ALIGN(float)
WAVELIFT_ALIGN(double)
#undef WAVELIFT_ALIGN

#define char2 wavelift_char2
#define char4 wavelift_char4
#define uchar2 wavelift_uchar2
#define uchar4 wavelift_uchar4
#define short2 wavelift_short2
#define short4 wavelift_short4
#define ushort2 wavelift_ushort2
#define ushort4 wavelift_ushort4
#define int2 wavelift_int2
#define int4 wavelift_int4
#define uint2 wavelift_uint2
#define uint4 wavelift_uint4
#define long2 wavelift_long2
#define long4 wavelift_long4
#define ulong2 wavelift_ulong2
#define ulong4 wavelift_ulong4
#define longlong2 wavelift_longlong2
#define longlong4 wavelift_longlong4
#define ulonglong2 wavelift_ulonglong2
#define ulonglong4 wavelift_ulonglong4
#define float2 wavelift_float2
#define float4 wavelift_float4
#define double2 wavelift_double2
#define double4 wavelift_double4
#endif

#endif
#endif
