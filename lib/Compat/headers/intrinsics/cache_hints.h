// CUDA's loads and stores with a cache hint.
//
// Streaming ones become non-temporal accesses. Programs use __ldcg and __ldcv
// to see what other blocks wrote, and to poll, so those are volatile, which on
// AMD GPUs also goes past the compute unit's own cache.

#ifndef WAVELIFT_CACHE_HINTS_H
#define WAVELIFT_CACHE_HINTS_H

#include "fallback.h"

#if defined(__HIP__)

// HIP has __ldcg for half precision, as a plain load.
#include <hip/hip_fp16.h>
#define __ldcg wavelift_ldcg

namespace wavelift {
namespace detail {

/// A built-in type that moves `Size` bytes in one access.
template <int Size> struct chunk {
  typedef unsigned type __attribute__((ext_vector_type(Size / 4), may_alias));
};
template <> struct chunk<1> {
  typedef unsigned char type;
};
template <> struct chunk<2> {
  typedef unsigned short type __attribute__((may_alias));
};
template <> struct chunk<4> {
  typedef unsigned type __attribute__((may_alias));
};

/// A T as the widest chunks that its alignment allows.
template <class T> struct chunks {
  typedef typename chunk<(alignof(T) < 16 ? alignof(T) : 16)>::type type;
  enum { count = sizeof(T) / sizeof(type) };
  type part[count];
};

template <bool Streaming, class T> WAVELIFT_DEVICE T load(const T *address) {
  typedef typename chunks<T>::type Chunk;
  const Chunk *from = reinterpret_cast<const Chunk *>(address);
  chunks<T> value;
  for (int i = 0; i < chunks<T>::count; ++i)
    value.part[i] = Streaming ? __builtin_nontemporal_load(from + i)
                              : static_cast<const volatile Chunk *>(from)[i];
  return bit_cast<T>(value);
}

template <bool Streaming, class T> WAVELIFT_DEVICE void store(T *address, const T &value) {
  typedef typename chunks<T>::type Chunk;
  Chunk *to = reinterpret_cast<Chunk *>(address);
  const chunks<T> parts = bit_cast<chunks<T>>(value);
  for (int i = 0; i < chunks<T>::count; ++i)
    if (Streaming)
      __builtin_nontemporal_store(parts.part[i], to + i);
    else
      static_cast<volatile Chunk *>(to)[i] = parts.part[i];
}

} // namespace detail
} // namespace wavelift

// For bfloat16, which HIP's overloads leave out.
template <class T, class = typename std::enable_if<std::is_class<T>::value && sizeof(T) <= 4>::type>
WAVELIFT_DEVICE T __ldg(const T *address) {
  return *address;
}
template <class T> WAVELIFT_DEVICE T __ldca(const T *address) { return *address; }
template <class T> WAVELIFT_DEVICE T __ldcg(const T *address) {
  return wavelift::detail::load<false>(address);
}
template <class T> WAVELIFT_DEVICE T __ldcv(const T *address) {
  return wavelift::detail::load<false>(address);
}
template <class T> WAVELIFT_DEVICE T __ldcs(const T *address) {
  return wavelift::detail::load<true>(address);
}
template <class T> WAVELIFT_DEVICE T __ldlu(const T *address) {
  return wavelift::detail::load<true>(address);
}

template <class T> WAVELIFT_DEVICE void __stwb(T *address, wavelift::detail::same<T> value) {
  *address = value;
}
// Every store is written through to the cache that all blocks share.
template <class T> WAVELIFT_DEVICE void __stcg(T *address, wavelift::detail::same<T> value) {
  *address = value;
}
template <class T> WAVELIFT_DEVICE void __stcs(T *address, wavelift::detail::same<T> value) {
  wavelift::detail::store<true>(address, value);
}
template <class T> WAVELIFT_DEVICE void __stwt(T *address, wavelift::detail::same<T> value) {
  wavelift::detail::store<false>(address, value);
}

#endif
#endif
