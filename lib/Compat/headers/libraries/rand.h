// hipRAND's host interface for C files too. Its header names a type that HIP has only in C++.

#ifndef WAVELIFT_RAND_H
#define WAVELIFT_RAND_H

#include <hip/hip_runtime.h>

#ifdef __cplusplus
#include <hiprand/hiprand.h>
#else
// Only the functions for half precision use the type, and cuRAND has none of those.
typedef struct waveliftHalfBits {
  unsigned short bits;
} waveliftHalfBits;
#define __half waveliftHalfBits
#define half waveliftHalf
#include <hiprand/hiprand.h>
#undef half
#undef __half
#endif

#endif
