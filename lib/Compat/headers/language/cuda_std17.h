// The parts of cuda::std that the standard library makes constexpr, and so lets
// device code call, only from C++20 on.

#ifndef WAVELIFT_CUDA_STD17_H
#define WAVELIFT_CUDA_STD17_H

#if __cplusplus == 201703L && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

#include <array>
#include <functional>
#include <tuple>
#include <utility>

namespace cuda {
namespace std {

using namespace ::std;

template <class T, size_t Size> struct array : ::std::array<T, Size> {
  constexpr void fill(const T &value) {
    for (T &each : *this)
      each = value;
  }
  constexpr void swap(array &other) {
    const array old = *this;
    *this = other;
    other = old;
  }
  friend constexpr bool operator==(const array &a, const array &b) {
    for (size_t i = 0; i < Size; ++i)
      if (!(a[i] == b[i])) return false;
    return true;
  }
  friend constexpr bool operator!=(const array &a, const array &b) { return !(a == b); }
};
template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

template <class A, class B> struct pair : ::std::pair<A, B> {
  constexpr pair(const A &a, const B &b) : ::std::pair<A, B>(a, b) {}
  template <class... U, enable_if_t<is_constructible<::std::pair<A, B>, U...>::value, int> = 0>
  constexpr pair(U &&...values) : ::std::pair<A, B>(static_cast<U &&>(values)...) {}
  pair() = default;
  pair(const pair &) = default;
  pair(pair &&) = default;
  constexpr pair &operator=(pair other) {
    this->first = static_cast<A &&>(other.first);
    this->second = static_cast<B &&>(other.second);
    return *this;
  }
};
template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) {
  return {static_cast<A &&>(a), static_cast<B &&>(b)};
}

template <class... T> class tuple : public ::std::tuple<T...> {
  template <class Other, size_t... I> constexpr tuple &assign(Other &&other, index_sequence<I...>) {
    ((void)(::std::get<I>(*this) = ::std::get<I>(static_cast<Other &&>(other))), ...);
    return *this;
  }

public:
  template <class... U, enable_if_t<is_constructible<::std::tuple<T...>, U...>::value, int> = 0>
  constexpr tuple(U &&...values) : ::std::tuple<T...>(static_cast<U &&>(values)...) {}
  template <size_t Size = sizeof...(T), enable_if_t<Size != 0, int> = 0>
  constexpr tuple(const T &...values) : ::std::tuple<T...>(values...) {}
  tuple() = default;
  tuple(const tuple &) = default;
  tuple(tuple &&) = default;
  constexpr tuple &operator=(const tuple &other) {
    return assign(other, index_sequence_for<T...>());
  }
  template <class Other, enable_if_t<tuple_size<decay_t<Other>>::value == sizeof...(T), int> = 0>
  constexpr tuple &operator=(Other &&other) {
    return assign(static_cast<Other &&>(other), index_sequence_for<T...>());
  }
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class... T> constexpr tuple<T...> make_tuple(T... values) {
  return tuple<T...>(static_cast<T &&>(values)...);
}
template <class... T> constexpr tuple<T &...> tie(T &...objects) {
  return tuple<T &...>(objects...);
}

template <class It, class T> constexpr void fill(It first, It last, const T &value) {
  for (; first != last; ++first)
    *first = value;
}
template <class It, class Count, class T> constexpr It fill_n(It to, Count count, const T &value) {
  for (; count > 0; --count, ++to)
    *to = value;
  return to;
}
template <class It, class T> constexpr void iota(It first, It last, T value) {
  for (; first != last; ++first, ++value)
    *first = value;
}
template <class It, class Out> constexpr Out copy(It first, It last, Out to) {
  for (; first != last; ++first, ++to)
    *to = *first;
  return to;
}
template <class It, class T> constexpr It find(It first, It last, const T &value) {
  while (first != last && !(*first == value))
    ++first;
  return first;
}
template <class It, class T, class Add = plus<>>
constexpr T accumulate(It first, It last, T sum, Add add = Add()) {
  for (; first != last; ++first)
    sum = add(static_cast<T &&>(sum), *first);
  return sum;
}

} // namespace std
} // namespace cuda

namespace std {
template <class T, size_t Size>
struct tuple_size<cuda::std::array<T, Size>> : tuple_size<array<T, Size>> {};
template <class A, class B> struct tuple_size<cuda::std::pair<A, B>> : tuple_size<pair<A, B>> {};
template <class... T> struct tuple_size<cuda::std::tuple<T...>> : tuple_size<tuple<T...>> {};
template <size_t I, class T, size_t Size>
struct tuple_element<I, cuda::std::array<T, Size>> : tuple_element<I, array<T, Size>> {};
template <size_t I, class A, class B>
struct tuple_element<I, cuda::std::pair<A, B>> : tuple_element<I, pair<A, B>> {};
template <size_t I, class... T>
struct tuple_element<I, cuda::std::tuple<T...>> : tuple_element<I, tuple<T...>> {};
} // namespace std

#endif
#endif
