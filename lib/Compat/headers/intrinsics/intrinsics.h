// Small CUDA intrinsics that HIP lacks: traps, sleeping, address spaces, byte
// swaps and the typed minimum and maximum.

#ifndef WAVELIFT_INTRINSICS_H
#define WAVELIFT_INTRINSICS_H

#include "fallback.h"

#if defined(__HIP__)

template <class = void> [[noreturn]] WAVELIFT_DEVICE void __trap() { __builtin_trap(); }
WAVELIFT_FALLBACK void __brkpt() { __builtin_debugtrap(); }

// AMD's profilers have no counters for programs to step.
WAVELIFT_FALLBACK void __prof_trigger(int) {}

/// CUDA promises a sleep of between zero and twice the time, and of at most a
/// millisecond. One pause is 64 cycles.
WAVELIFT_FALLBACK void __nanosleep(unsigned nanoseconds) {
  const unsigned capped = nanoseconds < 1000000 ? nanoseconds : 1000000;
  for (unsigned slept = 0; slept <= capped; slept += 64)
    wavelift::detail::pause();
}

#define WAVELIFT_MIN_MAX(prefix, T)                                                                \
  WAVELIFT_HOST_FALLBACK T prefix##min(T a, T b) { return a < b ? a : b; }                         \
  WAVELIFT_HOST_FALLBACK T prefix##max(T a, T b) { return a > b ? a : b; }
WAVELIFT_MIN_MAX(u, unsigned)
WAVELIFT_MIN_MAX(ll, long long)
WAVELIFT_MIN_MAX(ull, unsigned long long)
#undef WAVELIFT_MIN_MAX

WAVELIFT_FALLBACK double fdivide(double a, double b) { return a / b; }

WAVELIFT_HOST_FALLBACK unsigned short __nv_bswap16(unsigned short x) {
  return __builtin_bswap16(x);
}
WAVELIFT_HOST_FALLBACK unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
WAVELIFT_HOST_FALLBACK unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

WAVELIFT_FALLBACK int syncthreads_count(bool flag) { return __syncthreads_count(flag); }
WAVELIFT_FALLBACK bool syncthreads_and(bool flag) { return __syncthreads_and(flag); }
WAVELIFT_FALLBACK bool syncthreads_or(bool flag) { return __syncthreads_or(flag); }

#if defined(__AMDGCN__)

WAVELIFT_FALLBACK unsigned __isShared(const void *p) { return __builtin_amdgcn_is_shared(p); }
WAVELIFT_FALLBACK unsigned __isCtaShared(const void *p) { return __isShared(p); }
WAVELIFT_FALLBACK unsigned __isLocal(const void *p) { return __builtin_amdgcn_is_private(p); }
/// Also true of __constant__ variables, which AMD GPUs keep in global memory.
WAVELIFT_FALLBACK unsigned __isGlobal(const void *p) { return !__isShared(p) && !__isLocal(p); }

// Shared and local addresses have 32 bits, as on NVIDIA's GPUs.
#define WAVELIFT_ADDRESS_SPACE(name, number, Int)                                                  \
  WAVELIFT_FALLBACK size_t __cvta_generic_to_##name(const void *p) {                               \
    return (Int)(size_t)(const __attribute__((address_space(number))) void *)p;                    \
  }                                                                                                \
  WAVELIFT_FALLBACK void *__cvta_##name##_to_generic(size_t address) {                             \
    return (void *)(__attribute__((address_space(number))) void *)address;                         \
  }
WAVELIFT_ADDRESS_SPACE(global, 1, size_t)
WAVELIFT_ADDRESS_SPACE(constant, 1, size_t)
WAVELIFT_ADDRESS_SPACE(shared, 3, unsigned)
WAVELIFT_ADDRESS_SPACE(local, 5, unsigned)
#undef WAVELIFT_ADDRESS_SPACE

#endif
#endif
#endif
