// Compiled code gives the interpreter's bits, also where LLVM leaves a result undefined.
// REQUIRES: rocm
// RUN: wavelift run -w --arch gfx90a --arch gfx1100 -o %t %s > %t.interpreted
// RUN: env WAVELIFT_COMPILE_AFTER=1 WAVELIFT_ARCH=gfx90a %t > %t.compiled
// RUN: env WAVELIFT_COMPILE_AFTER=1 WAVELIFT_ARCH=gfx1100 %t >> %t.compiled
// RUN: diff %t.interpreted %t.compiled && FileCheck %s < %t.compiled
// CHECK-COUNT-2: PASS
#include "Inputs/expect.h"
#include <random>

constexpr int Count = 4096, Results = 48;
using Word = unsigned long long;

template <class To, class From> __device__ To bitsAs(From value) {
  To result = 0;
  memcpy(&result, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return result;
}

#define GIVE(value) out[row++ * Count + i] = bitsAs<Word>(value)

template <class S, class U> __global__ void integers(const Word *in, Word *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
  S a = in[i], b = in[Count + i];
  U c = a, d = b;
  GIVE(S(a / b)), GIVE(S(b % a)), GIVE(U(c / d)), GIVE(U(d % c)), GIVE(S(a / 7)), GIVE(U(c % 10));
  GIVE(U(c << (d & 127))), GIVE(U(c >> (d & 127))), GIVE(S(a >> (d & 7))), GIVE(U(c << 3 | d >> (8 * sizeof d - 3)));
  GIVE(a < b ? a : b), GIVE(c > d ? c : d), GIVE(S(a < 0 ? -U(a) : a)), GIVE(U(c > d ? c - d : 0));
  GIVE(__popcll(c)), GIVE(__clzll(c)), GIVE(__ffsll(Word(c))), GIVE(__brevll(c));
  GIVE(float(a)), GIVE(float(c)), GIVE(double(a)), GIVE(double(c)), GIVE(Word(a) * c);
}

template <class T> __global__ void reals(const Word *in, Word *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
  T a = bitsAs<T>(in[i]), b = bitsAs<T>(in[Count + i]);
  GIVE(a + b), GIVE(b - a * a), GIVE(a / b), GIVE(-a), GIVE(fabs(a)), GIVE(copysign(a, a * b));
  GIVE(fmin(a, b)), GIVE(fmax(a, -a)), GIVE(floor(a)), GIVE(rint(a)), GIVE(sqrt(a)), GIVE(a < b ? a : b);
  GIVE(int(a)), GIVE(unsigned(a)), GIVE((long long)(a)), GIVE(Word(a)), GIVE(short(b)), GIVE(float(a)), GIVE(double(b));
}

// Neighbours, one address, strides, a scatter and a local array, with some lanes left out.
template <class T> __global__ void accesses(const Word *in, Word *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto *from = (const T *)in;
  auto *to = (T *)out;
  T local[4] = {from[i], from[i / 32], from[i / 2 + 1], from[in[i] % Count]};
  if (in[i] % 5 != 0) to[i] = local[in[Count + i] % 4];
  if (i % 16 != 0) to[Count + i * 17 % Count] = local[0];
}

// Lanes leave a loop at different times, and read what their neighbours are about to overwrite.
__global__ void loops(const Word *in, Word *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Word a = in[i], b = i;
  int trips = 0;
  for (; trips < int(in[Count + i] % 20); ++trips) {
    Word sum = a + b + in[trips];
    a = b, b = sum;
    if (sum % 7 == 0) break;
  }
  out[i] = a + trips;
  __syncthreads();
  if (threadIdx.x % 32) out[i] = out[i - 1] + out[i];
}

// Branches within compiled code: values that join, loads that only some lanes or none may make, and a
// store over what later groups load. An odd divisor sends a group to the interpreter on the way.
__global__ void branches(const Word *in, Word *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = in[i], b = in[Count + i];
  out[i] = a;
  __syncthreads();
  Word joined = 7;
  if (a & 1) {
    joined = in[i + 1] + a / b;
    if (b & 2) return;
  } else if (a & 2) {
    joined = in[blockIdx.x];
  } else if (i < 0) {
    joined = in[1 << 30];
  }
  out[i] = joined + out[i ^ 16];
}

// An index that is linear in the thread's, but that wraps within a group, falls, or has a stride.
__global__ void lines(const Word *in, Word *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, below = i - unsigned(in[0] & 1) - 5;
  out[i] = (i > 5 ? in[below] : 0) + in[Count - 1 - i] + in[2 * i] + in[(unsigned char)(i + 3)];
  out[3 * Count - 1 - i] = (in + 8)[int(below)];
}

// Shared memory that is read in a row, at one place and all over, between barriers and next to writes.
__global__ void shared(const Word *in, Word *out) {
  __shared__ Word cells[128];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  cells[t] = in[i];
  __syncthreads();
  Word sum = cells[t ^ 64] + cells[t / 16] + cells[5] + (t % 3 ? cells[in[Count + i] % 128] : 0);
  __syncthreads();
  cells[t] += sum;
  out[i] = cells[t ^ 1] + sum;
}

int main() {
  const Word special[] = {0, 1, ~0ull, 0x80000000, 1ull << 63, 0x7fc00001, 0xffc00002, 0x7f800000, 0x4f000000,
                          0xdbdbdbdbdbdbdbdb, 0x7ff8000000000001, 0xfff8000000000002, 0x43e0000000000000};
  std::mt19937_64 engine(1);
  std::vector<Word> words(2 * Count), got(Results * Count);
  // An odd value sends its group to the interpreter, so half of the groups have none.
  for (int i = 0; i < 2 * Count; ++i)
    words[i] = i & 16 && engine() % 4 == 0 ? special[engine() % std::size(special)]
               : i & 64                    ? engine()
                                           : (engine() & 0x01ffffff01ffff1f) | 0x4000000040000001;
  Word *in, *out;
  OK(hipMalloc(&in, words.size() * sizeof(Word)));
  OK(hipMalloc(&out, got.size() * sizeof(Word)));
  OK(hipMemcpy(in, words.data(), words.size() * sizeof(Word), hipMemcpyHostToDevice));
  for (auto *kernel : {integers<int, unsigned>, integers<long long, Word>, integers<short, unsigned short>,
                       reals<float>, reals<double>, accesses<char>, accesses<int>, accesses<int3>,
                       accesses<int4>, loops, branches, lines, shared}) {
    OK(hipMemset(out, 0, got.size() * sizeof(Word)));
    kernel<<<Count / 128, 128>>>(in, out);
    OK(hipMemcpy(got.data(), out, got.size() * sizeof(Word), hipMemcpyDeviceToHost));
    for (int row = 0; row < Results; ++row) {
      Word hash = 0;
      for (int i = 0; i < Count; ++i) hash = (hash ^ hash >> 29) * 1000003 + got[row * Count + i];
      printf("%llx ", hash);
    }
    puts("");
  }
  puts("PASS");
}
