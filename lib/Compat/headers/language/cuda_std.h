// The everyday part of cuda::std. Clang lets device code call every constexpr
// function, so most of it is the host's standard library under another name.

#ifndef WAVELIFT_CUDA_STD_H
#define WAVELIFT_CUDA_STD_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <hip/hip_runtime.h>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <numeric>
#include <ratio>
#include <tuple>
#include <type_traits>
#include <utility>
#if __cplusplus >= 201703L
#include <optional>
#include <string_view>
#include <variant>
#endif
#if __cplusplus >= 202002L
#include <bit>
#include <concepts>
#include <numbers>
#include <span>
#endif

#if __cplusplus == 201703L
#include "cuda_std17.h"
#endif

#define WAVELIFT_STD __host__ __device__ inline

struct __half;
struct __hip_bfloat16;

namespace wavelift {

/// The limits of a 16-bit floating-point type.
template <class T, int FractionBits> struct narrow_limits : ::std::numeric_limits<float> {
  static constexpr int digits = FractionBits + 1;
  static constexpr int digits10 = FractionBits == 10 ? 3 : 2, max_digits10 = digits10 + 2;
  static constexpr int max_exponent = 1 << (14 - FractionBits), min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = FractionBits == 10 ? 4 : 38;
  static constexpr int min_exponent10 = FractionBits == 10 ? -4 : -37;

#define WAVELIFT_LIMIT(name, bits)                                                                 \
  static WAVELIFT_STD T(name)() {                                                                  \
    const unsigned short pattern = bits;                                                           \
    T value;                                                                                       \
    __builtin_memcpy(static_cast<void *>(&value), &pattern, sizeof pattern);                       \
    return value;                                                                                  \
  }
  WAVELIFT_LIMIT(infinity, 0x8000 - (1 << FractionBits))
  WAVELIFT_LIMIT(max, 0x7fff - (1 << FractionBits))
  WAVELIFT_LIMIT(lowest, 0xffff - (1 << FractionBits))
  WAVELIFT_LIMIT(min, 1 << FractionBits)
  WAVELIFT_LIMIT(denorm_min, 1)
  WAVELIFT_LIMIT(epsilon, (max_exponent - 1 - FractionBits) << FractionBits)
  WAVELIFT_LIMIT(round_error, (max_exponent - 2) << FractionBits)
  WAVELIFT_LIMIT(quiet_NaN, 0x7fff)
#undef WAVELIFT_LIMIT
};

} // namespace wavelift

namespace cuda {
namespace std {

using namespace ::std;

// The standard library would give zero for every limit of these types.
template <class T> struct numeric_limits : ::std::numeric_limits<T> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <> struct numeric_limits<__half> : wavelift::narrow_limits<__half, 10> {};
template <> struct numeric_limits<__hip_bfloat16> : wavelift::narrow_limits<__hip_bfloat16, 7> {};

// What libcu++ has in every C++ version, and the standard only from C++20 on.
#if __cplusplus < 202002L

template <class T> WAVELIFT_STD void swap(T &a, T &b) {
  T old = static_cast<T &&>(a);
  a = static_cast<T &&>(b);
  b = static_cast<T &&>(old);
}

template <class T, class U = T> WAVELIFT_STD T exchange(T &object, U &&value) {
  T old = static_cast<T &&>(object);
  object = static_cast<U &&>(value);
  return old;
}
template <class F, class... A>
constexpr auto invoke(F &&f, A &&...a) -> decltype(static_cast<F &&>(f)(static_cast<A &&>(a)...)) {
  return static_cast<F &&>(f)(static_cast<A &&>(a)...);
}
template <class T> constexpr T lerp(T a, T b, T t) { return t == 1 ? b : a + t * (b - a); }

template <class T> struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;
template <class T> struct type_identity {
  using type = T;
};
template <class T> using type_identity_t = typename type_identity<T>::type;

template <class To, class From> WAVELIFT_STD constexpr To bit_cast(const From &from) {
  return __builtin_bit_cast(To, from);
}
template <class T> WAVELIFT_STD constexpr int popcount(T x) { return __builtin_popcountll(x); }
template <class T> WAVELIFT_STD constexpr int bit_width(T x) {
  return x ? 64 - __builtin_clzll(x) : 0;
}
template <class T> WAVELIFT_STD constexpr int countl_zero(T x) {
  return 8 * sizeof x - bit_width(x);
}
template <class T> WAVELIFT_STD constexpr int countr_zero(T x) {
  return x ? __builtin_ctzll(x) : 8 * sizeof x;
}
template <class T> WAVELIFT_STD constexpr int countl_one(T x) { return countl_zero(T(~x)); }
template <class T> WAVELIFT_STD constexpr int countr_one(T x) { return countr_zero(T(~x)); }
template <class T> WAVELIFT_STD constexpr bool has_single_bit(T x) { return popcount(x) == 1; }
template <class T> WAVELIFT_STD constexpr T bit_floor(T x) {
  return x ? T(1) << (bit_width(x) - 1) : 0;
}
template <class T> WAVELIFT_STD constexpr T bit_ceil(T x) {
  return x > 1 ? T(1) << bit_width(T(x - 1)) : 1;
}
template <class T> WAVELIFT_STD constexpr T rotl(T x, int count) {
  return x << (unsigned(count) % (8 * sizeof x)) | x >> ((0u - count) % (8 * sizeof x));
}
template <class T> WAVELIFT_STD constexpr T rotr(T x, int count) {
  return rotl(x, int(0u - count));
}

constexpr size_t dynamic_extent = ~size_t(0);

template <class T, size_t Extent = dynamic_extent> class span {
public:
  using element_type = T;
  using value_type = remove_cv_t<T>;
  using size_type = size_t;
  using pointer = T *;
  using reference = T &;
  using iterator = T *;
  static constexpr size_t extent = Extent;

  constexpr span() = default;
  constexpr span(T *data, size_t size) : data_(data), size_(size) {}
  template <class End, enable_if_t<is_pointer<End>::value, int> = 0>
  constexpr span(T *first, End end) : span(first, size_t(end - first)) {}
  template <size_t Size> constexpr span(T (&array)[Size]) : span(array, Size) {}
  template <class Range,
            enable_if_t<is_convertible<decltype(declval<Range &>().data()), T *>::value, int> = 0>
  constexpr span(Range &&range) : span(range.data(), size_t(range.size())) {}

  constexpr T *data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr size_t size_bytes() const { return size_ * sizeof(T); }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T &operator[](size_t index) const { return data_[index]; }
  constexpr T &front() const { return data_[0]; }
  constexpr T &back() const { return data_[size_ - 1]; }
  constexpr T *begin() const { return data_; }
  constexpr T *end() const { return data_ + size_; }
  constexpr span<T> first(size_t count) const { return subspan(0, count); }
  constexpr span<T> last(size_t count) const { return subspan(size_ - count); }
  constexpr span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
    return span<T>(data_ + offset, count == dynamic_extent ? size_ - offset : count);
  }

private:
  T *data_ = nullptr;
  size_t size_ = 0;
};

#endif

} // namespace std

template <class A, class B> WAVELIFT_STD constexpr auto ceil_div(A a, B b) {
  return a / b + (a % b != 0);
}
template <class A, class B> WAVELIFT_STD constexpr auto round_up(A a, B b) {
  return ceil_div(a, b) * b;
}
template <class A, class B> WAVELIFT_STD constexpr auto round_down(A a, B b) { return a / b * b; }

#define WAVELIFT_EXTREME(name, result)                                                             \
  template <class T = void> struct name {                                                          \
    constexpr T operator()(const T &a, const T &b) const { return result; }                        \
  };                                                                                               \
  template <> struct name<void> {                                                                  \
    template <class A, class B> constexpr auto operator()(const A &a, const B &b) const {          \
      return result;                                                                               \
    }                                                                                              \
  };
WAVELIFT_EXTREME(minimum, a < b ? a : b)
WAVELIFT_EXTREME(maximum, a < b ? b : a)
#undef WAVELIFT_EXTREME

/// Clang deduces a device lambda's result without help.
template <class Result, class Function>
WAVELIFT_STD Function proclaim_return_type(Function function) {
  return function;
}

} // namespace cuda

#elif defined(__cplusplus)

#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cassert>
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/ratio>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

// These came with later releases of CUDA.
#if __has_include(<cuda/cmath>)
#include <cuda/cmath>
#endif
#if __has_include(<cuda/type_traits>)
#include <cuda/type_traits>
#endif
#if __has_include(<cuda/utility>)
#include <cuda/utility>
#endif
#if __has_include(<cuda/std/algorithm>)
#include <cuda/std/algorithm>
#endif
#if __has_include(<cuda/std/bitset>)
#include <cuda/std/bitset>
#endif
#if __has_include(<cuda/std/concepts>)
#include <cuda/std/concepts>
#endif
#if __has_include(<cuda/std/cstdlib>)
#include <cuda/std/cstdlib>
#endif
#if __has_include(<cuda/std/cstring>)
#include <cuda/std/cstring>
#endif
#if __has_include(<cuda/std/iterator>)
#include <cuda/std/iterator>
#endif
#if __has_include(<cuda/std/memory>)
#include <cuda/std/memory>
#endif
#if __has_include(<cuda/std/numbers>)
#include <cuda/std/numbers>
#endif
#if __has_include(<cuda/std/numeric>)
#include <cuda/std/numeric>
#endif
#if __has_include(<cuda/std/optional>)
#include <cuda/std/optional>
#endif
#if __has_include(<cuda/std/string_view>)
#include <cuda/std/string_view>
#endif
#if __has_include(<cuda/std/variant>)
#include <cuda/std/variant>
#endif

#endif
#endif
