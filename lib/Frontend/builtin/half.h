// The floating-point types of 16 bits and fewer.
#if !defined(__WAVELIFT_HALF_H) && defined(__cplusplus)
#define __WAVELIFT_HALF_H

#include "device.h"

#define __WAVELIFT_OPERATOR(op, T, Result) friend Result operator op(const T &, const T &);
#define __WAVELIFT_ASSIGNMENT(op, T) friend T &operator op## = (T &, const T &);
#define __WAVELIFT_OPERATORS(T)                                                                    \
  __WAVELIFT_ARITHMETIC(__WAVELIFT_OPERATOR, T, T)                                                 \
  __WAVELIFT_ARITHMETIC(__WAVELIFT_ASSIGNMENT, T)                                                  \
  __WAVELIFT_COMPARISONS(__WAVELIFT_OPERATOR, T, bool)                                             \
  friend T operator-(const T &);                                                                   \
  friend T operator+(const T &);                                                                   \
  friend T &operator++(T &), &operator--(T &), operator++(T &, int), operator--(T &, int);
#define __WAVELIFT_HALF(T, Pair)                                                                   \
  struct T##_raw {                                                                                 \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct Pair##_raw {                                                                              \
    unsigned short x, y;                                                                           \
  };                                                                                               \
  struct __align__(2) T {                                                                          \
    unsigned short __x;                                                                            \
    T() = default;                                                                                 \
    T(T##_raw);                                                                                    \
    T(float);                                                                                      \
    template <class U, __wavelift_if<__is_arithmetic(U)> = 0> T(U);                                \
    template <class U, __wavelift_if<__is_class(U) && sizeof(U::__x) == 2> = 0> explicit T(U);     \
    template <class U> T &operator=(const U &);                                                    \
    template <class U> volatile T &operator=(const U &) volatile;                                  \
    operator float() const volatile;                                                               \
    operator T##_raw() const volatile;                                                             \
    __WAVELIFT_OPERATORS(T)                                                                        \
  };                                                                                               \
  struct __align__(4) Pair {                                                                       \
    T x, y;                                                                                        \
    Pair() = default;                                                                              \
    Pair(T, T);                                                                                    \
    Pair(Pair##_raw);                                                                              \
    operator Pair##_raw() const;                                                                   \
    __WAVELIFT_OPERATORS(Pair)                                                                     \
  };
__WAVELIFT_HALF(__half, __half2)
__WAVELIFT_HALF(__nv_bfloat16, __nv_bfloat162)
#undef __WAVELIFT_OPERATOR
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __nv_bfloat16 nv_bfloat16, hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define __WAVELIFT_CONVERSIONS(name, T, Pair)                                                      \
  __WAVELIFT_RETURNING(T)                                                                          \
  __float2##name, __double2##name, __WAVELIFT_ROUNDED(__float2##name),                             \
      __WAVELIFT_ROUNDED(__int2##name), __WAVELIFT_ROUNDED(__uint2##name),                         \
      __WAVELIFT_ROUNDED(__short2##name), __WAVELIFT_ROUNDED(__ushort2##name),                     \
      __WAVELIFT_ROUNDED(__ll2##name), __WAVELIFT_ROUNDED(__ull2##name), __short_as_##name,        \
      __ushort_as_##name, __low2##name, __high2##name;                                             \
  __WAVELIFT_RETURNING(Pair)                                                                       \
  __float2##name##2_rn, __floats2##name##2_rn, __float22##name##2_rn, __##name##2##name##2,        \
      __halves2##name##2, __low2##name##2, __high2##name##2, __lows2##name##2, __highs2##name##2;  \
  __WAVELIFT_RETURNING(float)                                                                      \
  __##name##2float;                                                                                \
  __WAVELIFT_RETURNING(float2)                                                                     \
  __##name##22float2;                                                                              \
  __WAVELIFT_RETURNING(int)                                                                        \
  __WAVELIFT_ROUNDED(__##name##2int);                                                              \
  __WAVELIFT_RETURNING(unsigned)                                                                   \
  __WAVELIFT_ROUNDED(__##name##2uint);                                                             \
  __WAVELIFT_RETURNING(short)                                                                      \
  __WAVELIFT_ROUNDED(__##name##2short), __##name##_as_short;                                       \
  __WAVELIFT_RETURNING(__wavelift_ushort)                                                          \
  __WAVELIFT_ROUNDED(__##name##2ushort), __##name##_as_ushort;                                     \
  __WAVELIFT_RETURNING(__wavelift_ll)                                                              \
  __WAVELIFT_ROUNDED(__##name##2ll);                                                               \
  __WAVELIFT_RETURNING(__wavelift_ull)                                                             \
  __WAVELIFT_ROUNDED(__##name##2ull);
typedef unsigned short __wavelift_ushort;
__WAVELIFT_CONVERSIONS(half, __half, __half2)
__WAVELIFT_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)
__WAVELIFT_RETURNING(float)
__low2float, __high2float;
__half2 make_half2(...);
__nv_bfloat162 make_bfloat162(...);

// Each of these returns the type that its first operand converts to.
__half __wavelift_like(__half);
__half2 __wavelift_like(__half2);
__nv_bfloat16 __wavelift_like(__nv_bfloat16);
__nv_bfloat162 __wavelift_like(__nv_bfloat162);
int __wavelift_like(int), __wavelift_like(unsigned);
__half __wavelift_like(float), __wavelift_like(double);
#define __WAVELIFT_LIKE(name)                                                                      \
  template <class T> auto name(T x, ...) -> decltype(__wavelift_like(x));
#define __WAVELIFT_BASIC(name)                                                                     \
  __WAVELIFT_LIKE(name)                                                                            \
  __WAVELIFT_LIKE(name##_rn)                                                                       \
  __WAVELIFT_LIKE(name##_sat)                                                                      \
  __WAVELIFT_LIKE(name##2)                                                                         \
  __WAVELIFT_LIKE(name##2_rn)                                                                      \
  __WAVELIFT_LIKE(name##2_sat)
#define __WAVELIFT_BOTH(name)                                                                      \
  __WAVELIFT_LIKE(name)                                                                            \
  __WAVELIFT_LIKE(name##2)
#define __WAVELIFT_MATH(name)                                                                      \
  __WAVELIFT_LIKE(h##name)                                                                         \
  __WAVELIFT_LIKE(h2##name)
#define __WAVELIFT_TEST(name)                                                                      \
  __WAVELIFT_RETURNING(bool)                                                                       \
  __h##name, __h##name##u, __hb##name##2, __hb##name##u2;                                          \
  __WAVELIFT_RETURNING(unsigned)                                                                   \
  __h##name##2_mask, __h##name##u2_mask;                                                           \
  __WAVELIFT_LIKE(__h##name##2)                                                                    \
  __WAVELIFT_LIKE(__h##name##u2)
__WAVELIFT_BASIC(__hadd)
__WAVELIFT_BASIC(__hsub)
__WAVELIFT_BASIC(__hmul)
__WAVELIFT_BASIC(__hfma)
__WAVELIFT_BOTH(__habs)
__WAVELIFT_BOTH(__hneg)
__WAVELIFT_BOTH(__hmax)
__WAVELIFT_BOTH(__hmin)
__WAVELIFT_LIKE(__hdiv)
__WAVELIFT_LIKE(__h2div)
__WAVELIFT_LIKE(__hfma_relu)
__WAVELIFT_LIKE(__hfma2_relu)
__WAVELIFT_LIKE(__hmax_nan)
__WAVELIFT_LIKE(__hmin_nan)
__WAVELIFT_LIKE(__hmax2_nan)
__WAVELIFT_LIKE(__hmin2_nan)
__WAVELIFT_LIKE(__hcmadd)
__WAVELIFT_LIKE(__hisnan2)
__WAVELIFT_LIKE(__lowhigh2highlow)
__WAVELIFT_MATH(ceil)
__WAVELIFT_MATH(floor)
__WAVELIFT_MATH(rint)
__WAVELIFT_MATH(trunc)
__WAVELIFT_MATH(sqrt)
__WAVELIFT_MATH(rsqrt)
__WAVELIFT_MATH(rcp)
__WAVELIFT_MATH(sin)
__WAVELIFT_MATH(cos)
__WAVELIFT_MATH(tanh)
__WAVELIFT_MATH(tanh_approx)
__WAVELIFT_MATH(exp)
__WAVELIFT_MATH(exp2)
__WAVELIFT_MATH(exp10)
__WAVELIFT_MATH(log)
__WAVELIFT_MATH(log2)
__WAVELIFT_MATH(log10)
__WAVELIFT_TEST(eq)
__WAVELIFT_TEST(ne)
__WAVELIFT_TEST(lt)
__WAVELIFT_TEST(le)
__WAVELIFT_TEST(gt)
__WAVELIFT_TEST(ge)
__WAVELIFT_RETURNING(bool)
__hisnan;
__WAVELIFT_RETURNING(int)
__hisinf;

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
#define __WAVELIFT_NARROW(name, Bits)                                                              \
  struct name {                                                                                    \
    Bits __x;                                                                                      \
    name() = default;                                                                              \
    template <class T> explicit name(T, ...);                                                      \
    template <class T> explicit operator T() const;                                                \
  };
#define __WAVELIFT_NARROWS(bits, format)                                                           \
  __WAVELIFT_NARROW(__nv_##bits##_##format, unsigned char)                                         \
  __WAVELIFT_NARROW(__nv_##bits##x2_##format, unsigned short)                                      \
  __WAVELIFT_NARROW(__nv_##bits##x4_##format, unsigned)
__WAVELIFT_NARROWS(fp8, e4m3)
__WAVELIFT_NARROWS(fp8, e5m2)
__WAVELIFT_NARROWS(fp8, e8m0)
__WAVELIFT_NARROWS(fp6, e2m3)
__WAVELIFT_NARROWS(fp6, e3m2)
__WAVELIFT_NARROWS(fp4, e2m1)

#endif
