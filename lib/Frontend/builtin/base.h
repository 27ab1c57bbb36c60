// CUDA's qualifiers, and the macros from which stand-ins are made.
//
// These headers declare only what parsing needs. A function whose parameters do
// not matter takes `...`, so that a project's own overload always wins.
#ifndef __WAVELIFT_BASE_H
#define __WAVELIFT_BASE_H

#include <stddef.h>

// As annotations, the qualifiers are free of Clang's rules, which are stricter than nvcc's.
#define __host__ __attribute__((annotate("host")))
#define __device__ __attribute__((annotate("device")))
#define __constant__ __device__
#define __managed__ __device__
#define __shared__ __attribute__((annotate("shared")))
#define __global__ __attribute__((global))
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
#define __forceinline__ __inline__
#define __inline_hint__ __inline__
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __grid_constant__
#define __cluster_dims__(...)
#define __block_size__(...)
#define __maxnreg__(...)
#define __device_builtin__
#define __nv_pure__
#define CUDAAPI
#define CUDARTAPI
#define CUDART_CB
#define CUDA_CB
#define __WAVELIFT_STAND_IN __attribute__((annotate("stand_in")))

#ifdef __cplusplus

template <class T> struct __wavelift_same {
  typedef T type;
};
template <class T> using __wavelift_as = typename __wavelift_same<T>::type;
template <class T> using __wavelift_plain = __remove_cvref(T);
template <class T> T __wavelift_value();
template <class A, class B>
using __wavelift_common = __decay(decltype(true ? __wavelift_value<A>() : __wavelift_value<B>()));
template <bool, class T = int> struct __wavelift_enable {};
template <class T> struct __wavelift_enable<true, T> {
  typedef T type;
};
template <bool Condition, class T = int>
using __wavelift_if = typename __wavelift_enable<Condition, T>::type;

#define __WAVELIFT_ARITHMETIC(DO, ...)                                                             \
  DO(+, __VA_ARGS__) DO(-, __VA_ARGS__) DO(*, __VA_ARGS__) DO(/, __VA_ARGS__)
#define __WAVELIFT_BITWISE(DO, ...)                                                                \
  DO(%, __VA_ARGS__)                                                                               \
  DO(&, __VA_ARGS__) DO(|, __VA_ARGS__) DO(^, __VA_ARGS__) DO(<<, __VA_ARGS__) DO(>>, __VA_ARGS__)
#define __WAVELIFT_COMPARISONS(DO, ...)                                                            \
  DO(==, __VA_ARGS__)                                                                              \
  DO(!=, __VA_ARGS__) DO(<, __VA_ARGS__) DO(>, __VA_ARGS__) DO(<=, __VA_ARGS__) DO(>=, __VA_ARGS__)

// An enumerator whose enumeration is not known.
struct __wavelift_constant {
  int value;
  template <class T, __wavelift_if<__is_enum(T) || __is_arithmetic(T)> = 0>
  constexpr operator T() const {
    return T(value);
  }
  template <class T> operator T *() const;
  constexpr __wavelift_constant operator~() const { return {~value}; }
  template <class T> __wavelift_constant &operator=(T);
  template <class T> __wavelift_constant &operator|=(T);
#define __WAVELIFT_OPERATOR(op, Result)                                                            \
  template <class T> constexpr Result operator op(T other) const { return {value op int(other)}; } \
  template <class T, __wavelift_if<__is_enum(T) || __is_arithmetic(T)> = 0>                        \
  friend constexpr Result operator op(T other, __wavelift_constant self) {                         \
    return {int(other) op self.value};                                                             \
  }
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, __wavelift_constant)
  __WAVELIFT_BITWISE(__WAVELIFT_OPERATOR, __wavelift_constant)
  __WAVELIFT_COMPARISONS(__WAVELIFT_OPERATOR, bool)
#undef __WAVELIFT_OPERATOR
  template <class T> friend T &operator|=(T &, __wavelift_constant);
  template <class T> friend T &operator&=(T &, __wavelift_constant);
  template <class Stream>
  friend __wavelift_if<__is_class(Stream), Stream &> operator<<(Stream &, __wavelift_constant);
};

// A value of a type that is not known, whose fields are those of Self.
template <class Self> struct __wavelift_anything {
  template <class T> operator T() const;
  template <class T> Self &operator[](T) const;
  Self &operator*() const;
  Self *operator->() const;
  Self &operator()(...) const;
#define __WAVELIFT_OPERATOR(op, Result)                                                            \
  template <class T> friend Result operator op(const Self &, const T &);                           \
  template <class T>                                                                               \
  friend __wavelift_if<!__is_same(T, Self), Result> operator op(const T &, const Self &);
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, Self)
  __WAVELIFT_BITWISE(__WAVELIFT_OPERATOR, Self)
  __WAVELIFT_COMPARISONS(__WAVELIFT_OPERATOR, bool)
#undef __WAVELIFT_OPERATOR
#define __WAVELIFT_OPERATOR(op, Result) template <class T> Result &operator op## = (const T &);
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, Self)
  __WAVELIFT_BITWISE(__WAVELIFT_OPERATOR, Self)
#undef __WAVELIFT_OPERATOR
};

struct __wavelift_simd : __wavelift_anything<__wavelift_simd> {};

// A stand-in record has every field that the unit names, and so has each field.
#define __WAVELIFT_FIELDS_BEGIN                                                                    \
  struct __wavelift_any;                                                                           \
  struct __wavelift_fields {
#define __WAVELIFT_FIELD(name) static __wavelift_any name;
#define __WAVELIFT_FIELDS_END                                                                      \
  }                                                                                                \
  ;                                                                                                \
  struct __wavelift_any : __wavelift_fields, __wavelift_anything<__wavelift_any> {                 \
    __wavelift_any() = default;                                                                    \
    template <class T> __wavelift_any(const T &, ...);                                             \
  };
#define __WAVELIFT_RECORD(name)                                                                    \
  struct name : __wavelift_fields {                                                                \
    name() = default;                                                                              \
    template <class T, __wavelift_if<!__is_class(T)> = 0> name(T, ...);                            \
    name(__wavelift_constant, ...);                                                                \
  };
#define __WAVELIFT_ENUM(name, ...)                                                                 \
  enum name { __first_##name, __VA_ARGS__ __last_##name = 0x7fffffff };
#define __WAVELIFT_CONSTANT(name, value)                                                           \
  __WAVELIFT_STAND_IN constexpr __wavelift_constant name{value};
#define __WAVELIFT_FUNCTION(Result, name) Result name(...);
// As a template, it gives way to an intrinsic whose name a macro has pasted together.
#define __WAVELIFT_INTRINSIC(Result, name) template <class = void> Result name(...);
#define __WAVELIFT_TEMPLATE(Result, name)                                                          \
  template <class, class...> Result name(...);                                                     \
  template <auto, auto...> Result name(...);
#define __WAVELIFT_ANY_ARGUMENTS ...
#define __WAVELIFT_CONSTEXPR constexpr

#else

#define __noinline__ noinline
typedef int __wavelift_simd;
#define __WAVELIFT_FIELDS_BEGIN struct __wavelift_fields {
#define __WAVELIFT_FIELD(name) long name;
#define __WAVELIFT_FIELDS_END                                                                      \
  }                                                                                                \
  ;
#define __WAVELIFT_RECORD(name)                                                                    \
  typedef struct name {                                                                            \
    struct __wavelift_fields;                                                                      \
  } name;
#define __WAVELIFT_ENUM(name, ...) typedef enum name { __first_##name } name;
#define __WAVELIFT_CONSTANT(name, value) enum { name __WAVELIFT_STAND_IN = value };
#define __WAVELIFT_FUNCTION(Result, name) Result name();
#define __WAVELIFT_INTRINSIC(Result, name) Result name();
#define __WAVELIFT_TEMPLATE(Result, name)
#define __WAVELIFT_ANY_ARGUMENTS
#define __WAVELIFT_CONSTEXPR const

#endif

// Opens a list of functions that return Result.
#define __WAVELIFT_RETURNING(Result) __typeof__(Result(__WAVELIFT_ANY_ARGUMENTS))

#define __WAVELIFT_REAL(T, name) __WAVELIFT_STAND_IN static __WAVELIFT_CONSTEXPR T name = 1;

// The value of a macro that the build supplies.
#define __WAVELIFT_ASSUMED(name) __WAVELIFT_STAND_IN static __WAVELIFT_CONSTEXPR int name = 4;
#define __WAVELIFT_ASSUMED_TABLE(name) extern const int name[];

#endif
