// Thrust and rocThrust.
#if !defined(__WAVELIFT_THRUST_H) && defined(__cplusplus)
#define __WAVELIFT_THRUST_H

#include "device.h"

namespace thrust {

template <class A, class B> struct pair {
  A first;
  B second;
  pair() = default;
  pair(const A &, const B &);
  template <class C, class D> pair(const pair<C, D> &);
};
template <class... T> struct tuple {
  tuple() = default;
  template <class... U> tuple(const U &...);
  template <size_t I> __type_pack_element<I, T...> &get() const;
};
template <class A, class B> pair<A, B> make_pair(A, B);
template <class... T> tuple<T...> make_tuple(T...);
template <class... T> tuple<T...> tie(T &...);
template <size_t I, class... T> __type_pack_element<I, T...> &get(const tuple<T...> &);
template <size_t I, class A, class B> __type_pack_element<I, A, B> &get(const pair<A, B> &);

#define __WAVELIFT_OPERATOR(op, Self) template <class U> bool operator op(const U &) const;
#define __WAVELIFT_ITERATOR(name, T)                                                               \
  struct name {                                                                                    \
    typedef T value_type, &reference, *pointer;                                                    \
    name(...);                                                                                     \
    T &operator*() const, &operator[](long) const, *operator-> () const, *get() const,             \
        *base() const;                                                                             \
    name operator+(long) const, operator-(long) const, &operator+=(long), &operator-=(long),       \
        &operator++(), &operator--(), operator++(int), operator--(int);                            \
    template <class U, class = typename U::value_type> long operator-(const U &) const;            \
    __WAVELIFT_COMPARISONS(__WAVELIFT_OPERATOR, name)                                              \
  };
template <class I> using __element = __wavelift_plain<decltype(*__wavelift_value<I>())>;
template <class> struct __zipped;
template <class... I> struct __zipped<tuple<I...>> {
  typedef tuple<__element<I>...> type;
};
template <class T> __WAVELIFT_ITERATOR(device_ptr, T) template <> struct device_ptr<void> {
  device_ptr(...);
  void *get() const;
};
template <class T, class...>
__WAVELIFT_ITERATOR(counting_iterator, T)
template <class T, class...>
__WAVELIFT_ITERATOR(constant_iterator, T)
template <class = void>
__WAVELIFT_ITERATOR(discard_iterator, int)
template <class I>
__WAVELIFT_ITERATOR(reverse_iterator, __element<I>)
template <class I, class>
__WAVELIFT_ITERATOR(permutation_iterator, __element<I>)
template <class, class I, class...>
__WAVELIFT_ITERATOR(transform_iterator, __element<I>)
template <class Tuple>
__WAVELIFT_ITERATOR(zip_iterator, typename __zipped<Tuple>::type)
#undef __WAVELIFT_ITERATOR
template <class T>
using device_reference = T &;
template <class T> counting_iterator<T> make_counting_iterator(T);
template <class T> constant_iterator<T> make_constant_iterator(T, ...);
discard_iterator<> make_discard_iterator(...);
template <class I> reverse_iterator<I> make_reverse_iterator(I);
template <class I, class J> permutation_iterator<I, J> make_permutation_iterator(I, J);
template <class I, class F> transform_iterator<F, I> make_transform_iterator(I, F);
template <class... I> zip_iterator<tuple<I...>> make_zip_iterator(tuple<I...>);
template <class I, class J, class... K>
zip_iterator<tuple<I, J, K...>> make_zip_iterator(I, J, K...);
template <class T> T *raw_pointer_cast(T *);
template <class T> T *raw_pointer_cast(device_ptr<T>);
template <class T> device_ptr<T> device_pointer_cast(T *);
template <class T = void> device_ptr<T> device_malloc(size_t);
template <class T> struct device_malloc_allocator {
  typedef T value_type;
};
template <class T> using device_allocator = device_malloc_allocator<T>;

#define __WAVELIFT_VECTOR(name, Iterator)                                                          \
  template <class T, class = void> struct name {                                                   \
    typedef T value_type, &reference;                                                              \
    typedef size_t size_type;                                                                      \
    typedef Iterator iterator, const_iterator, pointer;                                            \
    template <class... A> name(const A &...);                                                      \
    iterator begin() const, end() const, cbegin() const, cend() const, rbegin() const,             \
        rend() const, data() const, insert(...), erase(...);                                       \
    T &operator[](size_t) const, &front() const, &back() const;                                    \
    size_t size() const, capacity() const;                                                         \
    bool empty() const;                                                                            \
    __WAVELIFT_RETURNING(void)                                                                     \
    resize, reserve, clear, assign, swap, push_back, pop_back, shrink_to_fit;                      \
    __WAVELIFT_COMPARISONS(__WAVELIFT_OPERATOR, name)                                              \
  };
__WAVELIFT_VECTOR(host_vector, __wavelift_as<T *>)
__WAVELIFT_VECTOR(device_vector, device_ptr<T>)
__WAVELIFT_VECTOR(universal_vector, device_ptr<T>)
#undef __WAVELIFT_OPERATOR

#define __WAVELIFT_FUNCTOR(name, Result)                                                           \
  template <class = void> struct name {                                                            \
    template <class T> Result operator()(T, ...) const;                                            \
  };
__WAVELIFT_FUNCTOR(plus, T)
__WAVELIFT_FUNCTOR(minus, T)
__WAVELIFT_FUNCTOR(multiplies, T)
__WAVELIFT_FUNCTOR(divides, T)
__WAVELIFT_FUNCTOR(modulus, T)
__WAVELIFT_FUNCTOR(negate, T)
__WAVELIFT_FUNCTOR(square, T)
__WAVELIFT_FUNCTOR(identity, T)
__WAVELIFT_FUNCTOR(minimum, T)
__WAVELIFT_FUNCTOR(maximum, T)
__WAVELIFT_FUNCTOR(bit_and, T)
__WAVELIFT_FUNCTOR(bit_or, T)
__WAVELIFT_FUNCTOR(bit_xor, T)
__WAVELIFT_FUNCTOR(less, bool)
__WAVELIFT_FUNCTOR(greater, bool)
__WAVELIFT_FUNCTOR(less_equal, bool)
__WAVELIFT_FUNCTOR(greater_equal, bool)
__WAVELIFT_FUNCTOR(equal_to, bool)
__WAVELIFT_FUNCTOR(not_equal_to, bool)
__WAVELIFT_FUNCTOR(logical_and, bool)
__WAVELIFT_FUNCTOR(logical_or, bool)
__WAVELIFT_FUNCTOR(logical_not, bool)
template <class, class> struct unary_function {};
template <class, class, class> struct binary_function {};
template <class T> T min(const T &, const T &);
template <class T> T max(const T &, const T &);
template <class T> void swap(T &, T &) noexcept;

struct __policy {
  __policy on(...) const, operator()(...) const;
};
extern const __policy host, device, seq;
namespace cuda {
extern const __policy par, par_nosync;
} // namespace cuda
namespace hip {
extern const __policy par, par_nosync;
} // namespace hip
namespace system {
namespace cuda = thrust::cuda;
namespace hip = thrust::hip;
} // namespace system
struct system_error {
  system_error(...);
  const char *what() const;
};

// What an algorithm returns: a count, a value, an iterator or a pair of them.
struct __result : __wavelift_anything<__result> {
  static __result first, second;
  __result get() const, base() const;
};
__WAVELIFT_RETURNING(void)
sort, stable_sort, sort_by_key, stable_sort_by_key, fill, sequence, generate, tabulate, scatter,
    scatter_if, replace, replace_if, reverse, shuffle, advance, uninitialized_fill, device_free;
__WAVELIFT_RETURNING(bool)
equal, all_of, any_of, none_of, is_sorted;
__WAVELIFT_RETURNING(long)
count, count_if, distance;
__WAVELIFT_RETURNING(__result)
copy, copy_n, copy_if, fill_n, generate_n, for_each, for_each_n, transform, transform_if, reduce,
    reduce_by_key, transform_reduce, inner_product, inclusive_scan, exclusive_scan,
    inclusive_scan_by_key, exclusive_scan_by_key, transform_inclusive_scan,
    transform_exclusive_scan, adjacent_difference, gather, gather_if, remove, remove_if,
    remove_copy, remove_copy_if, replace_copy, replace_copy_if, reverse_copy, unique, unique_copy,
    unique_by_key, unique_by_key_copy, partition, stable_partition, partition_copy, merge,
    merge_by_key, find, find_if, find_if_not, mismatch, min_element, max_element, minmax_element,
    lower_bound, upper_bound, equal_range, binary_search, set_union, set_intersection,
    set_difference, swap_ranges;

#define __WAVELIFT_REDUCTION(name, Result, ...)                                                    \
  template <class I, class J = I, class T = void> Result name(I, I, ##__VA_ARGS__);                \
  template <class I, class J = I, class T = void> Result name(__policy, I, I, ##__VA_ARGS__);
__WAVELIFT_REDUCTION(reduce, __element<I>)
__WAVELIFT_REDUCTION(reduce, T, T, ...)
__WAVELIFT_REDUCTION(transform_reduce, T, J, T, ...)
__WAVELIFT_REDUCTION(inner_product, T, J, T, ...)
#undef __WAVELIFT_REDUCTION

template <class I> struct iterator_traits {
  typedef __element<I> value_type, &reference, *pointer;
  typedef long difference_type;
};
template <class I> struct iterator_value : __wavelift_same<__element<I>> {};
template <class I> struct iterator_difference : __wavelift_same<long> {};
template <size_t I, class Tuple>
struct tuple_element
    : __wavelift_same<__wavelift_plain<decltype(get<I>(__wavelift_value<Tuple>()))>> {};
template <class> struct tuple_size;
template <class... T> struct tuple_size<tuple<T...>> {
  static constexpr size_t value = sizeof...(T);
};

struct default_random_engine {
  default_random_engine(...);
  unsigned operator()();
  void discard(...), seed(...);
};
typedef default_random_engine minstd_rand, taus88;
#define __WAVELIFT_DISTRIBUTION(name, Default)                                                     \
  template <class T = Default> struct name {                                                       \
    name(...);                                                                                     \
    T operator()(...);                                                                             \
  };
__WAVELIFT_DISTRIBUTION(uniform_int_distribution, int)
__WAVELIFT_DISTRIBUTION(uniform_real_distribution, double)
__WAVELIFT_DISTRIBUTION(normal_distribution, double)
namespace random {
using namespace thrust;
} // namespace random

template <class T> struct complex {
  complex(T = 0, T = 0);
  T real() const, imag() const;
  void real(T), imag(T);
  complex operator-() const;
#define __WAVELIFT_OPERATOR(op, _)                                                                 \
  friend complex operator op(const complex &, const complex &);                                    \
  complex &operator op## = (const complex &);
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, )
#undef __WAVELIFT_OPERATOR
private:
  T __parts[2];
};
template <class Stream, class T> Stream &operator<<(Stream &, complex<T>);
template <class T> T abs(complex<T>);
template <class T> T arg(complex<T>);
template <class T> T norm(complex<T>);
template <class T> complex<T> conj(complex<T>);
template <class T> complex<T> exp(complex<T>);
template <class T> complex<T> sqrt(complex<T>);
template <class T> complex<T> polar(T, T);

} // namespace thrust

#endif
