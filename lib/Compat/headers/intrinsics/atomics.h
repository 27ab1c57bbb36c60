// CUDA's atomics with a scope suffix, and the overloads of the plain ones that
// HIP lacks, other than those for half precision.

#ifndef WAVELIFT_ATOMICS_H
#define WAVELIFT_ATOMICS_H

#include "fallback.h"

#if defined(__HIP__)

namespace wavelift {
namespace detail {

/// Atomically replaces a value of 2, 4 or 8 bytes by `update` of it, and
/// returns the old one.
template <int Scope, class T, class Update>
WAVELIFT_DEVICE T atomic_update(T *address, Update update) {
  using Bits = typename std::conditional<
      sizeof(T) == 2, unsigned short,
      typename std::conditional<sizeof(T) == 4, unsigned, unsigned long long>::type>::type;
  Bits *bits = reinterpret_cast<Bits *>(address);
  Bits old = __hip_atomic_load(bits, __ATOMIC_RELAXED, Scope);
  while (!__hip_atomic_compare_exchange_strong(bits, &old,
                                               bit_cast<Bits>(T(update(bit_cast<T>(old)))),
                                               __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope)) {
  }
  return bit_cast<T>(old);
}

} // namespace detail
} // namespace wavelift

#define WAVELIFT_BLOCK_ATOMIC(name, builtin)                                                       \
  template <class T, wavelift::detail::only_if<std::is_arithmetic<T>::value> = 0>                  \
  WAVELIFT_DEVICE T name(T *address, wavelift::detail::same<T> value) {                            \
    WAVELIFT_IN_ANY_MEMORY {                                                                       \
      return __hip_atomic_##builtin(address, value, __ATOMIC_RELAXED,                              \
                                    __HIP_MEMORY_SCOPE_WORKGROUP);                                 \
    }                                                                                              \
  }

WAVELIFT_BLOCK_ATOMIC(atomicAdd_block, fetch_add)
WAVELIFT_BLOCK_ATOMIC(atomicSub_block, fetch_sub)
WAVELIFT_BLOCK_ATOMIC(atomicMin_block, fetch_min)
WAVELIFT_BLOCK_ATOMIC(atomicMax_block, fetch_max)
WAVELIFT_BLOCK_ATOMIC(atomicAnd_block, fetch_and)
WAVELIFT_BLOCK_ATOMIC(atomicOr_block, fetch_or)
WAVELIFT_BLOCK_ATOMIC(atomicXor_block, fetch_xor)
WAVELIFT_BLOCK_ATOMIC(atomicExch_block, exchange)
#undef WAVELIFT_BLOCK_ATOMIC

template <class T, wavelift::detail::only_if<std::is_integral<T>::value> = 0>
WAVELIFT_DEVICE T atomicCAS_block(T *address, wavelift::detail::same<T> expected,
                                  wavelift::detail::same<T> value) {
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  return expected;
}

// A wider scope is always right.
WAVELIFT_FALLBACK unsigned atomicInc_block(unsigned *address, unsigned limit) {
  return atomicInc(address, limit);
}
WAVELIFT_FALLBACK unsigned atomicDec_block(unsigned *address, unsigned limit) {
  return atomicDec(address, limit);
}

// PCIe has no wrapping increment, so these compare and swap.
WAVELIFT_FALLBACK unsigned atomicInc_system(unsigned *address, unsigned limit) {
  return wavelift::detail::atomic_update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}
WAVELIFT_FALLBACK unsigned atomicDec_system(unsigned *address, unsigned limit) {
  return wavelift::detail::atomic_update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

// As in CUDA, a vector is atomic element by element.
#define WAVELIFT_VECTOR_ADD(name)                                                                  \
  WAVELIFT_FALLBACK float2 name(float2 *address, float2 value) {                                   \
    return make_float2(name(&address->x, value.x), name(&address->y, value.y));                    \
  }                                                                                                \
  WAVELIFT_FALLBACK float4 name(float4 *address, float4 value) {                                   \
    return make_float4(name(&address->x, value.x), name(&address->y, value.y),                     \
                       name(&address->z, value.z), name(&address->w, value.w));                    \
  }
WAVELIFT_VECTOR_ADD(atomicAdd)
WAVELIFT_VECTOR_ADD(atomicAdd_block)
WAVELIFT_VECTOR_ADD(atomicAdd_system)
#undef WAVELIFT_VECTOR_ADD

#define WAVELIFT_SIGNED_BITWISE(name)                                                              \
  WAVELIFT_FALLBACK long long name(long long *address, long long value) {                          \
    return name(reinterpret_cast<unsigned long long *>(address),                                   \
                static_cast<unsigned long long>(value));                                           \
  }
WAVELIFT_SIGNED_BITWISE(atomicAnd)
WAVELIFT_SIGNED_BITWISE(atomicOr)
WAVELIFT_SIGNED_BITWISE(atomicXor)
WAVELIFT_SIGNED_BITWISE(atomicAnd_system)
WAVELIFT_SIGNED_BITWISE(atomicOr_system)
WAVELIFT_SIGNED_BITWISE(atomicXor_system)
#undef WAVELIFT_SIGNED_BITWISE

#endif
#endif
