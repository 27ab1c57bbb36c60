// Device arrays of seeded numbers, and sums of what they hold afterwards.
#pragma once
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <type_traits>
#include <vector>

#define OK(call)                                                                                                       \
  do {                                                                                                                 \
    if (int status = int(call)) printf("line-%d 0 %d\n", __LINE__, status);                                            \
  } while (0)

template <class T> struct Part {
  using Type = T;
};
template <> struct Part<cuComplex> {
  using Type = float;
};
template <> struct Part<cuDoubleComplex> {
  using Type = double;
};
template <class T> using Real = typename Part<T>::Type;
template <class T> constexpr int partsOf = sizeof(T) / sizeof(Real<T>);

template <class T> T number(double real, double imaginary = 0) {
  if constexpr (partsOf<T> == 2) return T{Real<T>(real), Real<T>(imaginary)};
  else if constexpr (sizeof(T) == 2) return T(float(real));
  else return T(real);
}

template <class T> struct Array {
  Array(const std::vector<T> &values) : count(values.size()) {
    OK(cudaMalloc(&data, count * sizeof(T)));
    OK(cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  // With `diagonal`, every element at a multiple of that is large and real.
  Array(size_t count, unsigned seed, size_t diagonal = 0) : Array(seeded(count, seed, diagonal)) {}
  Array(const Array &) = delete;
  ~Array() { cudaFree(data); }
  operator T *() const { return data; }

  static std::vector<T> seeded(size_t count, unsigned seed, size_t diagonal) {
    auto next = [&] { return (int((seed = seed * 1664525 + 1013904223) >> 24) - 128) / (sizeof(T) == 1 ? 1. : 128.); };
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) {
      const double real = next(), imaginary = next();
      values[i] = diagonal && i % diagonal == 0 ? number<T>(8 + real) : number<T>(real, imaginary);
    }
    return values;
  }

  // With `magnitudes`, for results whose signs are free.
  void show(const char *name, bool magnitudes = false, size_t first = -1) const {
    std::vector<Real<T>> parts(count * partsOf<T>);
    OK(cudaMemcpy(parts.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    auto at = [&](size_t i) {
      if constexpr (sizeof(Real<T>) == 2) return double(float(parts[i]));
      else return double(parts[i]);
    };
    double sums[2] = {};
    for (size_t i = 0; i < parts.size() && i / partsOf<T> < first; i += magnitudes ? partsOf<T> : 1) {
      const double value = magnitudes ? std::hypot(at(i), partsOf<T> == 2 ? at(i + 1) : 0) : at(i);
      sums[0] += value * std::cos(i), sums[1] += value * (1 + i % 7) / 4;
    }
    printf("%s %g %.12g %.12g\n", name,
           std::is_integral_v<T> || sizeof(Real<T>) == 8 ? 1e-9
           : sizeof(Real<T>) == 4                        ? 1e-4
                                                         : 3e-2,
           sums[0], sums[1]);
  }

  size_t count;
  T *data;
};

// Calls `test` with each function and a value of its type. TYPE names that type.
template <class Test, class C, class Z> void complexes(C c, Z z, Test test) {
  test(c, cuComplex()), test(z, cuDoubleComplex());
}
template <class Test, class S, class D> void reals(S s, D d, Test test) { test(s, float()), test(d, double()); }
template <class Test, class S, class D, class C, class Z> void all(S s, D d, C c, Z z, Test test) {
  reals(s, d, test), complexes(c, z, test);
}
#define TEST [&](auto f, auto zero)
#define TYPE decltype(zero)
