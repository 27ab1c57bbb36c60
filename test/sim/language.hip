// Each function runs on the device and on the host, and the results must agree.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx90a --arch gfx1100 %s | FileCheck %s
// RUN: wavelift run --arch gfx1201 -O0 %s | FileCheck %s
// CHECK: PASS
#include "Inputs/expect.h"
#include <algorithm>
#include <cstdint>

#define BOTH __host__ __device__
using u64 = unsigned long long;
using u128 = unsigned __int128;
template <class To, class From> BOTH To bits(From value) { return __builtin_bit_cast(To, value); }

BOTH u64 narrowIntegers(u64 a, u64 b) {
  int8_t c = a;
  uint16_t s = b;
  _BitInt(23) odd = a >> 7;
  return c / (int8_t(b) | 1) + uint8_t(c >> 3) + int16_t(s) % 77 + uint16_t(s << 5) + odd / 5 +
         (int(a) >> (b & 31)) + std::max(c, int8_t(s)) + unsigned(a) % (unsigned(b) | 1);
}

BOTH u64 bitTricks(u64 a, u64 b) {
  int sum;
  long long product;
  return __builtin_popcountll(a) + __builtin_clzll(a | 1) * 3 + __builtin_ctz(b | 1 << 30) * 5 +
         __builtin_bswap32(a) + __builtin_bitreverse64(b) + __builtin_rotateleft32(a, b) +
         __builtin_rotateright64(a, b) + __builtin_add_overflow(int(a), int(b), &sum) * 7 +
         __builtin_mul_overflow((long long)a >> 30, (long long)b >> 32, &product) * 11 +
         __builtin_elementwise_add_sat(short(a), short(b)) +
         __builtin_elementwise_sub_sat(unsigned(a), unsigned(b));
}

BOTH u64 wideIntegers(u64 a, u64 b) {
  u128 product = u128(a) * b;
  __int128 negative = __int128((long long)a) << (b & 31);
  return u64(product >> 64) + u64(product / (b | 1) >> 3) + u64(negative >> (a & 127)) +
         (negative < __int128(b)) + bits<u64>(double(product));
}

BOTH u64 floats(u64 a, u64 b) {
#pragma clang fp contract(off)
  float x = int(a) / 1024.f;
  double y = (long long)b / 3e9;
  _Float16 h = short(a) / 64.f, g = _Float16(y / 1e8);
  _Float16 product = h * _Float16(0.37f);
  __bf16 brain = x;
  return bits<unsigned>(x * float(y) + 1.5f) + bits<u64>(y / x - sqrt(fabs(y))) + int(x) + u64(fabs(y)) +
         bits<uint16_t>(product) + bits<uint16_t>(g) * 3 + bits<uint16_t>(brain) * 5 + (h < g) +
         bits<unsigned>(fminf(x, y) + floorf(x) + copysignf(2, y)) + bits<unsigned>(fmodf(x, 7.5f));
}

BOTH u64 vectors(u64 a, u64 b) {
  using Bytes = uint8_t __attribute__((ext_vector_type(8)));
  using Ints = int __attribute__((ext_vector_type(4)));
  Bytes x = bits<Bytes>(a), y = bits<Bytes>(b);
  Bytes mixed = __builtin_shufflevector(x, y, 1, 9, 3, 11, 15, 0, 2, 8) + (x > y ? x : y);
  mixed[b & 7] = x[a & 7];
  Ints wide = __builtin_convertvector(mixed.odd, Ints) * Ints{1, -2, 3, -4};
  return bits<u64>(mixed) + __builtin_reduce_add(wide) + __builtin_reduce_max(wide);
}

struct Record {
  char tag;
  double weight;
  short parts[5];
  unsigned field : 5, other : 19;
};

BOTH __attribute__((noinline)) Record change(Record record, u64 by) {
  record.parts[by % 5] += record.tag;
  record.weight *= 2;
  record.other = by;
  return record;
}

BOTH u64 aggregates(u64 a, u64 b) {
  Record records[4] = {};
  for (int i = 0; i < 4; i++) records[i] = {char(a >> i), double(i), {1, 2, 3, 4, short(b)}, unsigned(i), 9};
  Record changed = change(records[a & 3], b);
  char text[24];
  memset(text, int(a), sizeof text);
  __builtin_memcpy(text + 1, &b, b & 7);
  return changed.parts[a % 5] + u64(changed.weight) + changed.field + changed.other +
         records[a & 3].parts[b % 5] + text[a % 24];
}

BOTH __attribute__((noinline)) u64 fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Shape {
  BOTH virtual u64 area(u64 side) const { return side * side; }
};
struct Strip : Shape {
  BOTH u64 area(u64 side) const override { return side * 3; }
};

BOTH u64 calls(u64 a, u64 b) {
  u64 (*const table[])(u64, u64) = {narrowIntegers, bitTricks, vectors};
  Shape square;
  Strip strip;
  const Shape *volatile chosen = a & 4 ? &square : &strip;
  return fibonacci(a % 9) + table[b % 3](a, b) + chosen->area(b);
}

BOTH u64 jumps(u64 a, u64 b) {
  u64 x = 1, y = 2;
  int left = a % 7;
  if (b & 1) goto middle;
  while (left-- > 0) {
    x = x * 3 + y;
  middle:
    switch ((x + b) % 11) {
    case 0: return x ^ y;
    case 1: y += 5; [[fallthrough]];
    case 2: y *= 7; break;
    case 7: continue;
    default: y ^= x;
    }
    u64 old = x;
    x = y;
    y = old;
  }
  return x * 1000 + y;
}

template <u64 (*function)(u64, u64)> __global__ void apply(const u64 *in, u64 *out) {
  int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[i] = function(in[i], in[i + 1]);
}

constexpr int count = 3 * 7 * 13;

#define COMPARE(function)                                                                  \
  apply<function><<<3, dim3(7, 13)>>>(in, out);                                            \
  OK(hipDeviceSynchronize());                                                              \
  for (int i = 0; i < count; i++) expect(out[i] == function(in[i], in[i + 1]), i, #function)

struct Arguments {
  char small;
  alignas(16) float4 vector;
  int table[20];
};
__constant__ int primes[4] = {2, 3, 5, 7};
__device__ const int *third = &primes[2];
__managed__ int total = 100;

__global__ void arguments(bool flag, Arguments big, short last, u64 *out) {
  extern __shared__ int dynamic[];
  __shared__ char fixed[3];
  dynamic[threadIdx.x] = big.table[threadIdx.x] + *third;
  if (threadIdx.x < 3) fixed[threadIdx.x] = big.small;
  __syncthreads();
  int *cell = new int(dynamic[19 - threadIdx.x]);
  int *volatile kept = cell;
  out[threadIdx.x] = *kept + flag + last + fixed[2] + int(big.vector.w);
  delete kept;
  atomicAdd(&total, 1);
}

int main() {
  u64 *in = managed<u64>(count + 1), *out = managed<u64>(count), seed = 1;
  for (int i = 0; i <= count; i++) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    in[i] = seed ^ seed >> 29;
  }
  COMPARE(narrowIntegers);
  COMPARE(bitTricks);
  COMPARE(wideIntegers);
  COMPARE(floats);
  COMPARE(vectors);
  COMPARE(aggregates);
  COMPARE(calls);
  COMPARE(jumps);

  Arguments big = {9, {0, 0, 0, 30}};
  for (int i = 0; i < 20; i++) big.table[i] = 1000 * i;
  arguments<<<1, 20, 20 * sizeof(int)>>>(true, big, 200, out);
  OK(hipDeviceSynchronize());
  for (int i = 0; i < 20; i++) EXPECT(out[i] == 1000 * (19 - i) + 5 + 1 + 200 + 9 + 30);
  EXPECT(total == 120);
  puts("PASS");
}
