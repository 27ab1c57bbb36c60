// Runs one form of forms.py, and compares its results with those of an NVIDIA GPU.
#pragma once
#include "check.h"
#include <cmath>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __device__ T *own(void *all, int count) { return (T *)all + threadIdx.x * count; }

enum Kind { f16, bf16, tf32, f32, f64, e4m3, e5m2, s32, s8, u8, s4, u4 };
struct Format { int bits, exponent, fraction; };
const Format kFormats[] = {{16, 5, 10}, {16, 8, 7}, {32, 8, 23}, {32, 8, 23}, {64, 11, 52}, {8, 4, 3}, {8, 5, 2},
                           {32},        {8},        {8},         {8},         {8}};
enum Trial { whole, fractions, subnormal };
constexpr int kBytes = 16384;

inline std::vector<unsigned char> inputs(Kind kind, Trial trial, bool isSum, unsigned long long seed) {
  const Format f = kFormats[kind];
  const int bias = f.exponent ? (1 << (f.exponent - 1)) - 1 : 0;
  std::vector<unsigned char> bytes(kBytes);
  for (int at = 0; at < kBytes; at += f.bits / 8) {
    seed = seed * 6364136223846793005ull + 1442695040888963407ull;
    const unsigned long long random = seed >> 11, sign = seed >> 63 << (f.bits - 1);
    unsigned long long bits = random;
    if (kind == s32 && trial == fractions) // Close to overflow.
      bits = 0x7fffffffu + unsigned(random % 4096) - 2048;
    else if (f.exponent && trial == whole) // 1, 2 or 4.
      bits = sign | (bias + random % 3) << f.fraction;
    else if (f.exponent && trial == fractions)
      bits = sign | (bias - random % 3) << f.fraction | random >> 1 & ((1ull << f.fraction) - 1);
    else if (f.exponent)
      bits = isSum ? 0 : random & ((1ull << f.fraction) - 1);
    memcpy(&bytes[at], &bits, f.bits / 8);
  }
  return bytes;
}

inline double valueAt(const std::vector<unsigned char> &bytes, Kind kind, int index) {
  const Format f = kFormats[kind];
  unsigned long long bits = 0;
  memcpy(&bits, &bytes[index * f.bits / 8], f.bits / 8);
  if (!f.exponent) return double(bits);
  const int field = bits >> f.fraction & ((1 << f.exponent) - 1), bias = (1 << (f.exponent - 1)) - 1;
  const double digits = double(bits & ((1ull << f.fraction) - 1)) + (field ? std::ldexp(1, f.fraction) : 0);
  return std::ldexp(bits >> (f.bits - 1) ? -digits : digits, (field ? field : 1) - bias - f.fraction);
}

// The kinds are those of D, A, B and C. A line holds the name, a hash of the exact results, and then for
// floating-point forms eight results of fractions and two of a subnormal A. With no line, it prints one.
inline int tryForm(void (*kernel)(void *, void *, void *, void *), const char *name, std::vector<Kind> kinds,
                   int count, const char *line) {
  const bool isReal = kFormats[kinds[0]].exponent;
  unsigned hash = 0;
  std::vector<double> values;
  for (Trial trial : {whole, fractions, subnormal}) {
    Buffer<unsigned char> d(kBytes, 0), a(inputs(kinds[1], trial, false, 1)),
        b(inputs(kinds[2], trial == subnormal ? fractions : trial, false, 2)), c(inputs(kinds[3], trial, true, 3));
    kernel<<<1, 32>>>(d.ptr, a.ptr, b.ptr, c.ptr);
    std::vector<unsigned char> got(kBytes);
    CHECK(cudaMemcpy(got.data(), d.ptr, kBytes, cudaMemcpyDeviceToHost));
    for (int i = 0; (trial == whole || !isReal) && i < count * kFormats[kinds[0]].bits / 8; ++i)
      hash = hash * 16777619 + got[i];
    for (int i = 0; isReal && i < (trial == fractions ? 8 : trial == subnormal ? 2 : 0); ++i)
      values.push_back(valueAt(got, kinds[0], (i * 37 + 5) % count));
  }
  if (!*line) {
    printf("%s %08x", name, hash);
    for (double value : values) printf(kinds[0] == f64 ? " %.17g" : " %.9g", value);
    return puts(""), 0;
  }
  // A sum of up to 32 terms below 4, rounded in another order. Subnormal terms are scaled to match.
  const double tolerance = kinds[0] == f64 ? 1e-14 : kinds[0] == f16 ? 1.0 / 128 : 1e-5;
  const double least = std::ldexp(1, 2 - (1 << (kFormats[kinds[1]].exponent - isReal)));
  char *rest = nullptr;
  bool isRight = !strncmp(line, name, strlen(name)) && strtoul(line + strlen(name), &rest, 16) == hash;
  for (size_t i = 0; isRight && i < values.size(); ++i)
    isRight = std::fabs(strtod(rest, &rest) - values[i]) <= (i < 8 ? tolerance : least / 64 + std::fabs(values[i]) * 1e-8);
  if (!isRight) {
    printf("want %s\ngot  %s %08x", line, name, hash);
    for (double value : values) printf(" %.9g", value);
    puts("");
  }
  return !isRight;
}
