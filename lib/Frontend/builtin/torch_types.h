// PyTorch's scalar types, and the macros that dispatch on them.
#ifndef __WAVELIFT_TORCH_TYPES_H
#define __WAVELIFT_TORCH_TYPES_H

#include "half_names.h"
#include <stdint.h>
#include <type_traits>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict__
#define C10_UNUSED
#define C10_LIKELY(test) (test)
#define C10_UNLIKELY(test) (test)
#define C10_LAUNCH_BOUNDS_0
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)

namespace c10 {
#define __WAVELIFT_OPERATOR(op, T)                                                                 \
  template <class U> friend __wavelift_if<__is_same(U, T), T> operator op(const T &, const U &);   \
  T &operator op## = (float);
#define __WAVELIFT_NARROW(T, Bits, Native)                                                         \
  struct T {                                                                                       \
    Bits x;                                                                                        \
    struct from_bits_t {};                                                                         \
    static constexpr from_bits_t from_bits() { return {}; }                                        \
    T() = default;                                                                                 \
    constexpr T(Bits bits, from_bits_t) : x(bits) {}                                               \
    T(float);                                                                                      \
    template <class U, __wavelift_if<__is_same(U, Native)> = 0> T(U);                              \
    operator float() const;                                                                        \
    operator Native() const;                                                                       \
    __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, T)                                                  \
  };
__WAVELIFT_NARROW(Half, unsigned short, __half)
__WAVELIFT_NARROW(BFloat16, unsigned short, __nv_bfloat16)
__WAVELIFT_NARROW(Float8_e4m3fn, unsigned char, __wavelift_simd)
__WAVELIFT_NARROW(Float8_e5m2, unsigned char, __wavelift_simd)
#undef __WAVELIFT_OPERATOR

#define __WAVELIFT_OPERATOR(op, _)                                                                 \
  friend complex operator op(const complex &, const complex &);                                    \
  complex &operator op## = (const complex &);
template <class T> struct alignas(2 * sizeof(T)) complex {
  typedef T value_type;
  T real_, imag_;
  complex(T = T(), T = T());
  template <class U> explicit complex(const complex<U> &);
  T real() const, imag() const;
  complex operator-() const;
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, )
};
#undef __WAVELIFT_OPERATOR

// clang-format off
#define __WAVELIFT_SCALARS(DO)                                                                     \
  DO(Byte, uint8_t) DO(Char, int8_t) DO(Short, int16_t) DO(Int, int) DO(Long, int64_t)             \
  DO(Half, Half) DO(Float, float) DO(Double, double) DO(ComplexHalf, complex<Half>)                \
  DO(ComplexFloat, complex<float>) DO(ComplexDouble, complex<double>) DO(Bool, bool)               \
  DO(BFloat16, BFloat16) DO(Float8_e4m3fn, Float8_e4m3fn) DO(Float8_e5m2, Float8_e5m2)             \
  DO(UInt16, uint16_t) DO(UInt32, uint32_t) DO(UInt64, uint64_t)
// clang-format on
#define __WAVELIFT_SCALAR(name, T) name,
enum class ScalarType : int8_t { __WAVELIFT_SCALARS(__WAVELIFT_SCALAR) Undefined };
#undef __WAVELIFT_SCALAR
template <ScalarType> struct __scalar;
template <class T> struct CppTypeToScalarType;
#define __WAVELIFT_SCALAR(name, T)                                                                 \
  constexpr ScalarType k##name = ScalarType::name;                                                 \
  template <> struct __scalar<k##name> {                                                           \
    typedef T type;                                                                                \
  };                                                                                               \
  template <> struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, k##name> {};
__WAVELIFT_SCALARS(__WAVELIFT_SCALAR)
#undef __WAVELIFT_SCALAR
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                     kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kF16 = kHalf,
                     kF32 = kFloat, kF64 = kDouble, kI32 = kInt, kI64 = kLong;

template <class T>
using opmath_type = typename std::conditional<__is_class(T) && sizeof(T) <= 2, float, T>::type;
template <class T, bool>
using acc_type = typename std::conditional<__is_integral(T), int64_t, opmath_type<T>>::type;
} // namespace c10

#define AT_DISPATCH_SWITCH(type, name, ...)                                                        \
  [&] {                                                                                            \
    switch (::c10::ScalarType(type)) {                                                             \
      __VA_ARGS__                                                                                  \
    default:                                                                                       \
      __builtin_abort();                                                                           \
    }                                                                                              \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(which, alias, ...)                                         \
  case which: {                                                                                    \
    using alias = ::c10::__scalar<which>::type;                                                    \
    return __VA_ARGS__();                                                                          \
  }
#define AT_DISPATCH_CASE(which, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(which, scalar_t, __VA_ARGS__)
#define __WAVELIFT_CASES(a, b, ...)                                                                \
  AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                                       \
  __WAVELIFT_CASES(::c10::kDouble, ::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                                               \
  __WAVELIFT_CASES(::c10::kHalf, ::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                                        \
  __WAVELIFT_CASES(::c10::kComplexDouble, ::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                       \
  __WAVELIFT_CASES(::c10::kByte, ::c10::kChar, __VA_ARGS__)                                        \
  __WAVELIFT_CASES(::c10::kInt, ::c10::kLong, __VA_ARGS__)                                         \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                                            \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                                           \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                                                \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// AT_DISPATCH_FLOATING_TYPES_AND2 and its kin are made of these, for the names that a unit has.
#define __WAVELIFT_DISPATCH_AND0(CASES, type, name, ...)                                           \
  AT_DISPATCH_SWITCH(type, name, CASES(__VA_ARGS__))
#define __WAVELIFT_DISPATCH_AND1(CASES, a, type, name, ...)                                        \
  AT_DISPATCH_SWITCH(type, name, CASES(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __WAVELIFT_DISPATCH_AND2(CASES, a, b, type, name, ...)                                     \
  AT_DISPATCH_SWITCH(type, name, CASES(__VA_ARGS__) __WAVELIFT_CASES(a, b, __VA_ARGS__))
#define __WAVELIFT_DISPATCH_AND3(CASES, a, b, c, type, name, ...)                                  \
  AT_DISPATCH_SWITCH(type, name,                                                                   \
                     CASES(__VA_ARGS__) __WAVELIFT_CASES(a, b, __VA_ARGS__)                        \
                         AT_DISPATCH_CASE(c, __VA_ARGS__))
#define __WAVELIFT_DISPATCH_AND4(CASES, a, b, c, d, type, name, ...)                               \
  AT_DISPATCH_SWITCH(type, name,                                                                   \
                     CASES(__VA_ARGS__) __WAVELIFT_CASES(a, b, __VA_ARGS__)                        \
                         __WAVELIFT_CASES(c, d, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                                                   \
  __WAVELIFT_DISPATCH_AND1(AT_DISPATCH_CASE_FLOATING_TYPES, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                                   \
  AT_DISPATCH_SWITCH(type, name,                                                                   \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)            \
                         AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

#endif
