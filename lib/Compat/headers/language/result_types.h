// Integer intrinsics whose result has the other signedness in HIP, so that
// `__popc(a) - __popc(b) < 0` would never hold, and __sad, which overflows.

#ifndef WAVELIFT_RESULT_TYPES_H
#define WAVELIFT_RESULT_TYPES_H

#include "fallback.h"

#if defined(__HIP__)

WAVELIFT_FALLBACK int wavelift_popc(unsigned x) { return __popc(x); }
WAVELIFT_FALLBACK int wavelift_popcll(unsigned long long x) { return __popcll(x); }
WAVELIFT_FALLBACK unsigned wavelift_umul24(unsigned a, unsigned b) { return __umul24(a, b); }
WAVELIFT_FALLBACK unsigned wavelift_fns(unsigned mask, unsigned base, int offset) {
  return __fns(mask, base, offset);
}
WAVELIFT_FALLBACK unsigned wavelift_sad(int a, int b, unsigned c) {
  return (a > b ? unsigned(a) - b : unsigned(b) - a) + c;
}
// HIP's two overloads are ambiguous for any other type, such as uint64_t.
WAVELIFT_FALLBACK int wavelift_ffsll(long long x) { return __ffsll(x); }

#define __ffsll wavelift_ffsll
#define __sad wavelift_sad
#define __popc wavelift_popc
#define __popcll wavelift_popcll
#define __umul24 wavelift_umul24
#define __fns wavelift_fns

#endif
#endif
