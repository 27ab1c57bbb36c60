// Atomics that also work on managed and mapped memory. HIP compiles these for the device's own
// memory only, and some GPUs drop them on their way to the host's. Sums, exchanges and swaps
// are right as they are.

#ifndef WAVELIFT_HOST_ATOMICS_H
#define WAVELIFT_HOST_ATOMICS_H

#include "fallback.h"

#if defined(__HIP__) && !defined(__HIP_PLATFORM_SPIRV__)

// Of two overloads that fit equally well, Clang takes the one with this attribute.
#define WAVELIFT_HOST_ATOMIC(T, name, operation)                                                   \
  WAVELIFT_DEVICE T name(T *address, T value) __attribute__((enable_if(true, ""))) {               \
    WAVELIFT_IN_ANY_MEMORY { return operation; }                                                   \
  }
#define WAVELIFT_IN_BOTH_SCOPES(T, name, builtin)                                                  \
  WAVELIFT_HOST_ATOMIC(T, name,                                                                    \
                       builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT))        \
  WAVELIFT_HOST_ATOMIC(T, name##_system,                                                           \
                       builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM))
#define WAVELIFT_EXTREMES(T)                                                                       \
  WAVELIFT_IN_BOTH_SCOPES(T, atomicMin, __hip_atomic_fetch_min)                                    \
  WAVELIFT_IN_BOTH_SCOPES(T, atomicMax, __hip_atomic_fetch_max)
#define WAVELIFT_ALL_ATOMICS(T)                                                                    \
  WAVELIFT_EXTREMES(T)                                                                             \
  WAVELIFT_IN_BOTH_SCOPES(T, atomicAnd, __hip_atomic_fetch_and)                                    \
  WAVELIFT_IN_BOTH_SCOPES(T, atomicOr, __hip_atomic_fetch_or)                                      \
  WAVELIFT_IN_BOTH_SCOPES(T, atomicXor, __hip_atomic_fetch_xor)

WAVELIFT_ALL_ATOMICS(int)
WAVELIFT_ALL_ATOMICS(unsigned)
WAVELIFT_ALL_ATOMICS(unsigned long)
WAVELIFT_ALL_ATOMICS(unsigned long long)
WAVELIFT_EXTREMES(long long)

// Clang's builtins for these two take no heed of the kind of memory.
WAVELIFT_DEVICE unsigned waveliftCycle(unsigned *address, unsigned limit, bool up) {
  unsigned old = __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  while (!__hip_atomic_compare_exchange_strong(
      address, &old,
      up ? (old >= limit ? 0 : old + 1) : (old == 0 || old > limit ? limit : old - 1),
      __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
  }
  return old;
}
WAVELIFT_HOST_ATOMIC(unsigned, atomicInc, waveliftCycle(address, value, true))
WAVELIFT_HOST_ATOMIC(unsigned, atomicDec, waveliftCycle(address, value, false))

#undef WAVELIFT_HOST_ATOMIC
#undef WAVELIFT_IN_BOTH_SCOPES
#undef WAVELIFT_EXTREMES
#undef WAVELIFT_ALL_ATOMICS

#endif
#endif
