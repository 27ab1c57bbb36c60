// cuda::atomic and cuda::atomic_ref, with their scopes and memory orders.

#ifndef WAVELIFT_CUDA_ATOMIC_H
#define WAVELIFT_CUDA_ATOMIC_H

#include "cuda_std.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

#include "fallback.h"
#include <atomic>

namespace cuda {

// The values are those of __HIP_MEMORY_SCOPE_*.
enum thread_scope {
  thread_scope_thread = 1,
  thread_scope_block = 3,
  thread_scope_device = 4,
  thread_scope_system = 5
};

using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_consume;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

WAVELIFT_STD void atomic_thread_fence(memory_order order,
                                      thread_scope scope = thread_scope_system) {
#if defined(__HIP_DEVICE_COMPILE__)
  if (order == memory_order_relaxed || scope == thread_scope_thread) return;
  scope == thread_scope_block    ? __threadfence_block()
  : scope == thread_scope_device ? __threadfence()
                                 : __threadfence_system();
#else
  (void)scope;
  __atomic_thread_fence(int(order));
#endif
}

template <class T, thread_scope Scope = thread_scope_system> class atomic_ref {
  template <size_t Size, class Then, class Else>
  using if_size = std::conditional_t<sizeof(T) == Size, Then, Else>;
  using Bits = if_size<1, uint8_t, if_size<2, uint16_t, if_size<4, uint32_t, uint64_t>>>;
  using Step = std::conditional_t<std::is_pointer<T>::value, ptrdiff_t, T>;

public:
  using value_type = T;
  static constexpr size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;

  WAVELIFT_STD explicit atomic_ref(T &object) : bits_((Bits *)&object) {}

#if defined(__HIP_DEVICE_COMPILE__)
#define WAVELIFT_ATOMIC(on_device, on_host, ...) __hip_atomic_##on_device(__VA_ARGS__, Scope)
#else
#define WAVELIFT_ATOMIC(on_device, on_host, ...) __atomic_##on_host(__VA_ARGS__)
#endif
#define WAVELIFT_ORDER memory_order order = memory_order_seq_cst

  WAVELIFT_STD T load(WAVELIFT_ORDER) const {
    return std::bit_cast<T>(WAVELIFT_ATOMIC(load, load_n, bits_, int(order)));
  }
  WAVELIFT_STD void store(T value, WAVELIFT_ORDER) const {
    WAVELIFT_ATOMIC(store, store_n, bits_, std::bit_cast<Bits>(value), int(order));
  }
  WAVELIFT_STD T exchange(T value, WAVELIFT_ORDER) const {
    return std::bit_cast<T>(
        WAVELIFT_ATOMIC(exchange, exchange_n, bits_, std::bit_cast<Bits>(value), int(order)));
  }
  WAVELIFT_STD bool compare_exchange_strong(T &expected, T value, WAVELIFT_ORDER,
                                            memory_order on_failure = memory_order_relaxed) const {
    const bool relaxed = order == memory_order_relaxed && on_failure == memory_order_relaxed;
    const int both = relaxed ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST;
    Bits old = std::bit_cast<Bits>(expected);
#if defined(__HIP_DEVICE_COMPILE__)
    const bool done = __hip_atomic_compare_exchange_strong(bits_, &old, std::bit_cast<Bits>(value),
                                                           both, both, Scope);
#else
    const bool done =
        __atomic_compare_exchange_n(bits_, &old, std::bit_cast<Bits>(value), false, both, both);
#endif
    expected = std::bit_cast<T>(old);
    return done;
  }
  WAVELIFT_STD bool compare_exchange_weak(T &expected, T value, WAVELIFT_ORDER,
                                          memory_order on_failure = memory_order_relaxed) const {
    return compare_exchange_strong(expected, value, order, on_failure);
  }

  WAVELIFT_STD T fetch_add(Step step, WAVELIFT_ORDER) const {
    return add(step, order, std::is_integral<T>());
  }
  WAVELIFT_STD T fetch_sub(Step step, WAVELIFT_ORDER) const {
    return fetch_add(Step(0) - step, order);
  }
#define WAVELIFT_BITWISE(name)                                                                     \
  WAVELIFT_STD T name(T value, WAVELIFT_ORDER) const {                                             \
    WAVELIFT_IN_ANY_MEMORY {                                                                       \
      return T(WAVELIFT_ATOMIC(name, name, bits_, Bits(value), int(order)));                       \
    }                                                                                              \
  }
  WAVELIFT_BITWISE(fetch_and)
  WAVELIFT_BITWISE(fetch_or)
  WAVELIFT_BITWISE(fetch_xor)
#undef WAVELIFT_BITWISE
  WAVELIFT_STD T fetch_min(T value, WAVELIFT_ORDER) const {
    return update([=](T old) { return value < old ? value : old; }, order);
  }
  WAVELIFT_STD T fetch_max(T value, WAVELIFT_ORDER) const {
    return update([=](T old) { return old < value ? value : old; }, order);
  }

  WAVELIFT_STD void wait(T old, WAVELIFT_ORDER) const {
    while (std::bit_cast<Bits>(load(order)) == std::bit_cast<Bits>(old)) {
    }
  }
  WAVELIFT_STD void notify_one() const {}
  WAVELIFT_STD void notify_all() const {}
  WAVELIFT_STD bool is_lock_free() const { return true; }

  WAVELIFT_STD operator T() const { return load(); }
  WAVELIFT_STD T operator=(T value) const { return store(value), value; }
  WAVELIFT_STD T operator+=(Step step) const { return fetch_add(step) + step; }
  WAVELIFT_STD T operator-=(Step step) const { return fetch_sub(step) - step; }
  WAVELIFT_STD T operator&=(T value) const { return fetch_and(value) & value; }
  WAVELIFT_STD T operator|=(T value) const { return fetch_or(value) | value; }
  WAVELIFT_STD T operator^=(T value) const { return fetch_xor(value) ^ value; }
  WAVELIFT_STD T operator++() const { return *this += 1; }
  WAVELIFT_STD T operator--() const { return *this -= 1; }
  WAVELIFT_STD T operator++(int) const { return fetch_add(1); }
  WAVELIFT_STD T operator--(int) const { return fetch_sub(1); }

private:
  template <class Update> WAVELIFT_STD T update(Update next, memory_order order) const {
    T old = load(memory_order_relaxed);
    while (!compare_exchange_weak(old, next(old), order)) {
    }
    return old;
  }
  WAVELIFT_STD T add(Step step, memory_order order, std::true_type /*integer*/) const {
    return T(WAVELIFT_ATOMIC(fetch_add, fetch_add, bits_, Bits(step), int(order)));
  }
  WAVELIFT_STD T add(Step step, memory_order order, std::false_type /*integer*/) const {
    return update([=](T old) { return old + step; }, order);
  }

  Bits *bits_;
};
#undef WAVELIFT_ATOMIC

template <class T, thread_scope Scope = thread_scope_system> class atomic {
public:
  using value_type = T;
  static constexpr bool is_always_lock_free = true;

  atomic() = default;
  constexpr atomic(T value) : value_(value) {}
  atomic(const atomic &) = delete;

#define WAVELIFT_FORWARD(name)                                                                     \
  template <class... Arguments> WAVELIFT_STD auto name(Arguments &&...arguments) const volatile {  \
    return ref().name(static_cast<Arguments &&>(arguments)...);                                    \
  }
  WAVELIFT_FORWARD(load)
  WAVELIFT_FORWARD(store)
  WAVELIFT_FORWARD(exchange)
  WAVELIFT_FORWARD(compare_exchange_strong)
  WAVELIFT_FORWARD(compare_exchange_weak)
  WAVELIFT_FORWARD(fetch_add)
  WAVELIFT_FORWARD(fetch_sub)
  WAVELIFT_FORWARD(fetch_and)
  WAVELIFT_FORWARD(fetch_or)
  WAVELIFT_FORWARD(fetch_xor)
  WAVELIFT_FORWARD(fetch_min)
  WAVELIFT_FORWARD(fetch_max)
  WAVELIFT_FORWARD(wait)
  WAVELIFT_FORWARD(notify_one)
  WAVELIFT_FORWARD(notify_all)
  WAVELIFT_FORWARD(is_lock_free)
#undef WAVELIFT_FORWARD

  WAVELIFT_STD operator T() const volatile { return load(); }
  WAVELIFT_STD T operator=(T value) { return ref() = value; }
  template <class U> WAVELIFT_STD T operator+=(U step) volatile { return ref() += step; }
  template <class U> WAVELIFT_STD T operator-=(U step) volatile { return ref() -= step; }
  WAVELIFT_STD T operator&=(T value) volatile { return ref() &= value; }
  WAVELIFT_STD T operator|=(T value) volatile { return ref() |= value; }
  WAVELIFT_STD T operator^=(T value) volatile { return ref() ^= value; }
  WAVELIFT_STD T operator++() volatile { return ++ref(); }
  WAVELIFT_STD T operator--() volatile { return --ref(); }
  WAVELIFT_STD T operator++(int) volatile { return ref()++; }
  WAVELIFT_STD T operator--(int) volatile { return ref()--; }

private:
  WAVELIFT_STD atomic_ref<T, Scope> ref() const volatile {
    return atomic_ref<T, Scope>(const_cast<T &>(value_));
  }

  alignas(sizeof(T)) T value_;
};
#undef WAVELIFT_ORDER

namespace std {
template <class T> using atomic = cuda::atomic<T>;
template <class T> using atomic_ref = cuda::atomic_ref<T>;
using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_size_t = atomic<size_t>;
using cuda::atomic_thread_fence;
} // namespace std

} // namespace cuda

#elif defined(__cplusplus)

#include <cuda/atomic>
#include <cuda/std/atomic>

#endif
#endif
