// PTX's loads, stores, atomics and copies as portable functions. They take
// generic addresses.

#ifndef WAVELIFT_PTX_MEMORY_H
#define WAVELIFT_PTX_MEMORY_H

#include "atomics.h"
#include "cache_hints.h"
#include "intrinsics.h"
#include "ptx.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__CUDACC__))

namespace wavelift {
namespace ptx {

template <class T, int Count>
struct alignas(sizeof(T) * Count < 16 ? sizeof(T) * Count : 16) vector {
  T element[Count];
};
template <class T, int Count>
using loaded = typename std::conditional<Count == 1, T, vector<T, Count>>::type;

// Copying bytes lets the memory be of any type, as it can for PTX.
template <class T, int Count = 1> WAVELIFT_DEVICE loaded<T, Count> load(const void *from) {
  return bit_cast<loaded<T, Count>>(*static_cast<const vector<T, Count> *>(from));
}
template <class T, int Count = 1, class... Values>
WAVELIFT_DEVICE void store(void *to, Values... values) {
  const vector<T, Count> all{{T(values)...}};
  __builtin_memcpy(static_cast<vector<T, Count> *>(to), &all, sizeof all);
}

#if defined(__HIP__)
#define WAVELIFT_HINTED(hint, streaming)                                                           \
  template <class T, int Count = 1>                                                                \
  WAVELIFT_DEVICE loaded<T, Count> load_##hint(const void *from) {                                 \
    return detail::load<streaming>(static_cast<const loaded<T, Count> *>(from));                   \
  }                                                                                                \
  template <class T, int Count = 1, class... Values>                                               \
  WAVELIFT_DEVICE void store_##hint(void *to, Values... values) {                                  \
    detail::store<streaming>(static_cast<vector<T, Count> *>(to), {{T(values)...}});               \
  }
#else
#define WAVELIFT_HINTED(hint, streaming)                                                           \
  template <class T, int Count = 1>                                                                \
  WAVELIFT_DEVICE loaded<T, Count> load_##hint(const void *from) {                                 \
    vector<T, Count> all;                                                                          \
    for (int i = 0; i < Count; ++i)                                                                \
      all.element[i] = static_cast<const volatile T *>(from)[i];                                   \
    return load<T, Count>(&all);                                                                   \
  }                                                                                                \
  template <class T, int Count = 1, class... Values>                                               \
  WAVELIFT_DEVICE void store_##hint(void *to, Values... values) {                                  \
    const T all[] = {T(values)...};                                                                \
    for (int i = 0; i < Count; ++i)                                                                \
      static_cast<volatile T *>(to)[i] = all[i];                                                   \
  }
#endif
WAVELIFT_HINTED(streaming, true)
WAVELIFT_HINTED(volatile, false)
#undef WAVELIFT_HINTED

enum class order { relaxed, acquire, release, acq_rel, none = relaxed };
enum class scope { cta, gpu, sys, none = gpu };

WAVELIFT_DEVICE void fence(scope among) {
  among == scope::cta   ? __threadfence_block()
  : among == scope::gpu ? __threadfence()
                        : __threadfence_system();
}

/// While it lives, a relaxed access has the given order.
struct ordered {
  order how;
  scope among;
  WAVELIFT_DEVICE ordered(order how, scope among) : how(how), among(among) {
    if (how == order::release || how == order::acq_rel) fence(among);
  }
  WAVELIFT_DEVICE ~ordered() {
    if (how == order::acquire || how == order::acq_rel) fence(among);
  }
};

template <class T> WAVELIFT_DEVICE T load_ordered(const void *from, order how, scope among) {
  const ordered fences(how, among);
#if defined(__HIP__)
  return __hip_atomic_load(static_cast<const T *>(from), __ATOMIC_RELAXED,
                           __HIP_MEMORY_SCOPE_SYSTEM);
#else
  return load_volatile<T>(from);
#endif
}
template <class T> WAVELIFT_DEVICE void store_ordered(void *to, T value, order how, scope among) {
  const ordered fences(how, among);
#if defined(__HIP__)
  __hip_atomic_store(static_cast<T *>(to), value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
#else
  store_volatile<T>(to, value);
#endif
}

#define WAVELIFT_ATOMIC(name, function)                                                            \
  template <class T> WAVELIFT_DEVICE T atomic_##name(void *at, T value, order how, scope among) {  \
    const ordered fences(how, among);                                                              \
    return among == scope::sys ? function##_system(static_cast<T *>(at), value)                    \
                               : function(static_cast<T *>(at), value);                            \
  }
WAVELIFT_ATOMIC(add, atomicAdd)
WAVELIFT_ATOMIC(min, atomicMin)
WAVELIFT_ATOMIC(max, atomicMax)
WAVELIFT_ATOMIC(and, atomicAnd)
WAVELIFT_ATOMIC(or, atomicOr)
WAVELIFT_ATOMIC(xor, atomicXor)
WAVELIFT_ATOMIC(exch, atomicExch)
WAVELIFT_ATOMIC(inc, atomicInc)
WAVELIFT_ATOMIC(dec, atomicDec)
#undef WAVELIFT_ATOMIC

template <class T>
WAVELIFT_DEVICE T atomic_cas(void *at, T expected, T value, order how, scope among) {
  const ordered fences(how, among);
  return among == scope::sys ? atomicCAS_system(static_cast<T *>(at), expected, value)
                             : atomicCAS(static_cast<T *>(at), expected, value);
}

/// Only a hint, which AMD GPUs have no use for.
WAVELIFT_DEVICE void prefetch(const void *) {}

/// cp.async, done at once. Bytes past the first `given` become zero.
WAVELIFT_DEVICE void copy(void *to, const void *from, unsigned size, unsigned given) {
  if (given == size) {
    __builtin_memcpy(static_cast<unsigned *>(to), static_cast<const unsigned *>(from), size);
    return;
  }
  for (unsigned i = 0; i < size; ++i)
    static_cast<char *>(to)[i] = i < given ? static_cast<const char *>(from)[i] : 0;
}
WAVELIFT_DEVICE void copies_are_done() {}

} // namespace ptx
} // namespace wavelift

#endif
#endif
