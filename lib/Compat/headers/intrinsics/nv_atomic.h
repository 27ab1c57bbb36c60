// nvcc's atomic builtins, which take a memory order and a scope, as Clang's.

#ifndef WAVELIFT_NV_ATOMIC_H
#define WAVELIFT_NV_ATOMIC_H

#include "fallback.h"

#if defined(__HIP__)

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD = __MEMORY_SCOPE_SINGLE,
  __NV_THREAD_SCOPE_BLOCK = __MEMORY_SCOPE_WRKGRP,
  __NV_THREAD_SCOPE_CLUSTER = __MEMORY_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_DEVICE = __MEMORY_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM = __MEMORY_SCOPE_SYSTEM
};

#define WAVELIFT_SCOPED(Result, name, builtin, Parameters, ...)                                    \
  template <class T>                                                                               \
  WAVELIFT_DEVICE Result __nv_atomic_##name(WAVELIFT_LIST Parameters, int order,                   \
                                            int scope = __NV_THREAD_SCOPE_SYSTEM) {                \
    WAVELIFT_IN_ANY_MEMORY {                                                                       \
      return Result(__scoped_atomic_##builtin(__VA_ARGS__, order, scope));                         \
    }                                                                                              \
  }
#define WAVELIFT_LIST(...) __VA_ARGS__
#define WAVELIFT_WITH_VALUE(Result, name, builtin)                                                 \
  WAVELIFT_SCOPED(Result, name, builtin, (T * at, wavelift::detail::same<T> value), at, value)
#define WAVELIFT_UPDATE(name)                                                                      \
  WAVELIFT_WITH_VALUE(T, fetch##name, fetch##name)                                                 \
  template <class... Arguments> WAVELIFT_DEVICE void __nv_atomic##name(Arguments... arguments) {   \
    __nv_atomic_fetch##name(arguments...);                                                         \
  }
WAVELIFT_UPDATE(_add)
WAVELIFT_UPDATE(_sub)
WAVELIFT_UPDATE(_and)
WAVELIFT_UPDATE(_or)
WAVELIFT_UPDATE(_xor)
WAVELIFT_UPDATE(_min)
WAVELIFT_UPDATE(_max)
WAVELIFT_SCOPED(void, load, load, (const T *at, T *result), at, result)
WAVELIFT_SCOPED(void, store, store, (T * at, T *value), at, value)
WAVELIFT_SCOPED(void, exchange, exchange, (T * at, T *value, T *result), at, value, result)
#undef WAVELIFT_UPDATE
#undef WAVELIFT_WITH_VALUE
#undef WAVELIFT_LIST
#undef WAVELIFT_SCOPED

// Clang's `_n` forms take only integers.
template <class T, class... Rest> WAVELIFT_DEVICE T __nv_atomic_load_n(const T *at, Rest... rest) {
  T result;
  __nv_atomic_load(at, &result, rest...);
  return result;
}
template <class T, class... Rest>
WAVELIFT_DEVICE void __nv_atomic_store_n(T *at, wavelift::detail::same<T> value, Rest... rest) {
  __nv_atomic_store(at, &value, rest...);
}
template <class T, class... Rest>
WAVELIFT_DEVICE T __nv_atomic_exchange_n(T *at, wavelift::detail::same<T> value, Rest... rest) {
  T result;
  __nv_atomic_exchange(at, &value, &result, rest...);
  return result;
}

template <class T>
WAVELIFT_DEVICE bool __nv_atomic_compare_exchange(T *at, T *expected, T *desired, bool, int success,
                                                  int failure,
                                                  int scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __scoped_atomic_compare_exchange(at, expected, desired, false, success, failure, scope);
}
template <class T, class... Rest>
WAVELIFT_DEVICE bool __nv_atomic_compare_exchange_n(T *at, T *expected,
                                                    wavelift::detail::same<T> desired,
                                                    Rest... rest) {
  return __nv_atomic_compare_exchange(at, expected, &desired, rest...);
}
WAVELIFT_FALLBACK void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  __scoped_atomic_thread_fence(order, scope);
}

#endif
#endif
