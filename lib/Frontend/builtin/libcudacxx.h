// libcu++. Its `cuda::std` is the host's standard library.
#if !defined(__WAVELIFT_LIBCUDACXX_H) && defined(__cplusplus)
#define __WAVELIFT_LIBCUDACXX_H

#include "device.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <complex>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>

namespace cuda {

namespace std {
using namespace ::std;

// libcu++ has these before C++20.
template <class T, size_t = ~size_t(0)> struct span {
  span(...);
  T *data() const, *begin() const, *end() const, &operator[](size_t) const, &front() const,
      &back() const;
  size_t size() const, size_bytes() const;
  bool empty() const;
  span<T> first(...) const, last(...) const, subspan(...) const;
};
template <class T> span(T *, ...) -> span<T>;
template <class To> To bit_cast(...);
template <class T> using remove_cvref_t = __wavelift_plain<T>;
template <class T> T bit_floor(T);
template <class T> T bit_ceil(T);
template <class T> T rotl(T, int);
template <class T> T rotr(T, int);
__WAVELIFT_RETURNING(int)
popcount, bit_width, countl_zero, countr_zero, countl_one, countr_one, has_single_bit;
} // namespace std
using ::std::memory_order, ::std::memory_order_relaxed, ::std::memory_order_acquire,
    ::std::memory_order_release, ::std::memory_order_acq_rel, ::std::memory_order_seq_cst;

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread
};
#define __WAVELIFT_ATOMIC(name)                                                                    \
  template <class T, thread_scope = thread_scope_system> struct name {                             \
    T __value;                                                                                     \
    name() = default;                                                                              \
    name(const T &);                                                                               \
    operator T() const;                                                                            \
    T load(...) const, exchange(...) const, fetch_add(...) const, fetch_sub(...) const,            \
        fetch_min(...) const, fetch_max(...) const, fetch_and(...) const, fetch_or(...) const,     \
        fetch_xor(...) const, operator++() const, operator++(int) const, operator--() const        \
        ,                                                                                          \
        operator--(int) const, operator+=(T) const, operator-=(T) const                            \
        ,                                                                                          \
        operator=(T), operator&=(T) const, operator|=(T) const, operator^=(T) const;               \
    bool compare_exchange_weak(...) const, compare_exchange_strong(...) const;                     \
    void store(...) const, wait(...) const, notify_one() const, notify_all() const;                \
  };
__WAVELIFT_ATOMIC(atomic)
__WAVELIFT_ATOMIC(atomic_ref)
#undef __WAVELIFT_ATOMIC
__WAVELIFT_RETURNING(void)
atomic_thread_fence, memcpy_async;

template <thread_scope, class = void> struct barrier {
  struct arrival_token {};
  arrival_token arrive(...);
  __WAVELIFT_RETURNING(void)
  wait, arrive_and_wait, arrive_and_drop;
  friend void init(barrier *, long);
};
template <thread_scope> struct pipeline {
  __WAVELIFT_RETURNING(void)
  producer_acquire, producer_commit, consumer_wait, consumer_release, quit;
};
template <thread_scope, int Stages> struct pipeline_shared_state {};
enum class pipeline_role { producer, consumer };
pipeline<thread_scope_thread> make_pipeline();
template <class Group> pipeline<thread_scope_block> make_pipeline(const Group &, ...);
template <int> void pipeline_consumer_wait_prior(...);
template <size_t> struct aligned_size_t {
  explicit aligned_size_t(size_t);
  operator size_t() const;
};

template <class = void> struct maximum {
  template <class T> T operator()(T, T) const;
};
template <class = void> struct minimum {
  template <class T> T operator()(T, T) const;
};
template <class A, class B> constexpr auto ceil_div(A a, B b) { return (a + b - 1) / b; }

} // namespace cuda

#endif
