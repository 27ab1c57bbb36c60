// Runs each registered kernel on the same inputs, and prints a hash of its results.
// With an argument, it prints every result of the cases whose names contain it.
#pragma once
#include "check.h"
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef unsigned long long u64;
constexpr int kEdges = 24, kInputs = 1024, kThreads = 256;

// Three operands of each kind. Tame floats have sums that round but do not overflow.
struct alignas(16) Input {
  u64 wide[3], doubles[3];
  unsigned words[3], floats[3], halves[3], brains[3], small[3];
  float tame[3];
};

template <class To, class From> __device__ __forceinline__ To as(From from) {
  To to;
  memcpy((void *)&to, &from, sizeof(To));
  return to;
}

// Every NaN counts as the same one.
template <class T> __device__ u64 bitsOf(T value) { return u64(value) ^ u64(T(-1) < T(0)) << 63; }
__device__ inline u64 bitsOf(float x) { return x != x ? 0x7fffffff : as<unsigned>(x); }
__device__ inline u64 bitsOf(double x) { return x != x ? ~0ull : as<u64>(x); }
__device__ inline u64 narrowBits(unsigned pair, unsigned infinity) {
  const unsigned low = pair & 0xffff, high = pair >> 16;
  return ((low & 0x7fff) > infinity ? 0x7fff : low) | ((high & 0x7fff) > infinity ? 0x7fff : high) << 16;
}
__device__ inline u64 bitsOf(__half x) { return narrowBits(as<unsigned short>(x), 0x7c00); }
__device__ inline u64 bitsOf(__half2 x) { return narrowBits(as<unsigned>(x), 0x7c00); }
__device__ inline u64 bitsOf(__nv_bfloat16 x) { return narrowBits(as<unsigned short>(x), 0x7f80); }
__device__ inline u64 bitsOf(__nv_bfloat162 x) { return narrowBits(as<unsigned>(x), 0x7f80); }
__device__ inline u64 both(u64 a, u64 b) { return a * 0x9e3779b97f4a7c15ull + b; }
__device__ inline bool near(double got, double want, double error) {
  return fabs(got - want) <= error * fmax(1.0, fabs(want));
}

struct Case {
  const char *name;
  void (*kernel)(const Input *, u64 *);
};

inline u64 nextRandom(u64 &state) {
  u64 x = state += 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull;
  x = (x ^ x >> 27) * 0x94d049bb133111ebull;
  return x ^ x >> 31;
}

// Zeros, subnormals, ties, powers of two at the integer types' limits, infinity and NaN.
inline u64 edgeFloat(int index, int exponentBits, int fractionBits) {
  const u64 unit = 1ull << fractionBits, bias = (1ull << (exponentBits - 1)) - 1;
  const u64 one = bias * unit, infinity = (2 * bias + 1) * unit, sign = infinity + unit;
  auto power = [&](u64 n) { return n <= bias ? one + n * unit : infinity - n; };
  const u64 edges[kEdges] = {0, sign, 1, sign | (unit - 1), unit, one - unit, sign | (one - unit), one,
      sign | one, one + 1, one - 1, one + unit / 2, sign | (one + unit + unit / 4), one + unit + unit / 2,
      power(7), power(15), power(16) - 1, sign | power(31), power(32), power(63), infinity - 1, infinity,
      sign | infinity, infinity | unit / 2};
  return edges[index];
}

// Half of the random values lie near one, so that sums are inexact.
inline u64 randomFloat(u64 &state, int exponentBits, int fractionBits) {
  const u64 bits = nextRandom(state), choice = nextRandom(state), all = (1ull << exponentBits) - 1;
  const u64 exponent = choice & 1 ? (choice >> 8) & all : all / 2 - 6 + (choice >> 8) % 20;
  return (bits >> 63 << exponentBits | exponent) << fractionBits | (bits & ((1ull << fractionBits) - 1));
}

// Every pair of edge values, then seeded random ones.
inline std::vector<Input> makeInputs() {
  const unsigned words[kEdges] = {0, 1, 2, 7, 8, 16, 31, 32, 33, 63, 64, 0x7f, 0x80, 0xff, 0x100, 0x7fff,
      0x8000, 0x7f7f7f7f, 0x80808080, 0x7fff8000, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
  std::vector<Input> inputs(kInputs);
  u64 state = 1;
  for (int i = 0; i < kInputs; i++)
    for (int slot = 0; slot < 3; slot++) {
      const bool isEdge = i < kEdges * kEdges;
      const int edge = (slot == 0 ? i / kEdges : slot == 1 ? i : i / kEdges * 5 + i * 7) % kEdges;
      auto real = [&](int e, int f) { return isEdge ? edgeFloat(edge, e, f) : randomFloat(state, e, f); };
      Input &in = inputs[i];
      in.words[slot] = isEdge ? words[edge] : unsigned(nextRandom(state));
      in.wide[slot] = !isEdge ? nextRandom(state) : edge % 3 == 0 ? u64(words[edge]) << 32 : u64(int(words[edge]));
      in.floats[slot] = unsigned(real(8, 23));
      in.doubles[slot] = real(11, 52);
      in.halves[slot] = unsigned(real(5, 10));
      in.halves[slot] |= unsigned(randomFloat(state, 5, 10)) << 16;
      in.brains[slot] = unsigned(real(8, 7));
      in.brains[slot] |= unsigned(randomFloat(state, 8, 7)) << 16;
      in.small[slot] = unsigned(nextRandom(state) % 70);
      in.tame[slot] = float(int(nextRandom(state) % 6000001) - 3000000) / 1000000;
    }
  return inputs;
}

inline int runCases(const std::vector<Case> &cases, const char *detailed) {
  Buffer<Input> inputs(makeInputs());
  std::vector<u64> results(kInputs);
  Buffer<u64> outputs(results);
  for (const Case &each : cases) {
    if (detailed && !strstr(each.name, detailed)) continue;
    each.kernel<<<kInputs / kThreads, kThreads>>>(inputs.ptr, outputs.ptr);
    CHECK(cudaMemcpy(results.data(), outputs.ptr, kInputs * sizeof(u64), cudaMemcpyDeviceToHost));
    u64 hash = 0;
    for (u64 result : results) hash = nextRandom(hash ^= result);
    printf("%08x %s\n", unsigned(hash), each.name);
    for (int i = 0; detailed && i < kInputs; i++) printf("  %d %llx\n", i, results[i]);
  }
  return 0;
}
