// What nvcc takes for granted, and Clang wants to be told.
// RUN: %fixture --style=both
#include "check.h"

template <class T> struct Store {
  typedef T Item;
  static constexpr int kWidth = 4;
  T held;
  template <int By> __device__ T scaled() const { return held * By; }
  template <class U> __device__ U as(U plus) const { return U(held) + plus; }
  __device__ T twice(T v) const { return 2 * v; }
};

// CHECK: return this->twice(own) + this->held;
template <class T> struct Reader : Store<T> {
  T own;
  __device__ T sum() const { return twice(own) + held; }
};

// CHECK: Heap<K>::top() const { return this->decode(entry[0]); }
struct Codec { __device__ int decode(int v) const { return -v; } };
template <int K> struct List : Codec { using Codec::decode; };
template <int K> struct Heap : List<K> { int entry[K]; __device__ int top() const; };
template <int K> __device__ int Heap<K>::top() const { return decode(entry[0]); }
__device__ int heapTop() { return Heap<4>().top(); }

// CHECK:      {{^}}  typename Store<T>::Item first = store.template scaled<3>();
// CHECK-NEXT: return first + pointer->template as<int>(1) + store.template as<>(2) + (store.held < 3);
template <class T> __device__ int use(const Store<T> &store, const Store<T> *pointer) {
  Store<T>::Item first = store.scaled<3>();
  return first + pointer->as<int>(1) + store.template as(2) + (store.held < 3);
}

// CHECK: constexpr int width = std::decay_t<decltype(store)>::kWidth;
// CHECK: return Fixed<std::decay_t<decltype(*pointer)>::kWidth>::value + width;
// CHECK: static_assert(std::decay_t<decltype(outer.store)>::kWidth == 4
// CHECK: return store.kWidth;
template <int N> struct Fixed { static constexpr int value = N; };
__device__ int widths(const Store<int> &store, const Store<int> *pointer) {
  constexpr int width = store.kWidth;
  return Fixed<pointer->kWidth>::value + width;
}
struct Outer { Store<int> store; };
__device__ void nested(const Outer &outer) { static_assert(outer.store.kWidth == 4, ""); }
__device__ int atRunTime(const Store<int> &store) { return store.kWidth; }

// CHECK: #define ANYWHERE __host__ __device__
// CHECK: #define ANYWHERE WAVELIFT_BOTH_SIDES
// CHECK: {{^}}WAVELIFT_BOTH_SIDES inline int square(
#ifdef __CUDA_ARCH__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
ANYWHERE inline int cube(int v) { return v * v * v; }
#ifdef __CUDA_ARCH__
__device__
#endif
inline int square(int v) { return v * v; }

// CHECK: template <> __device__ int pick<char>(char)
// CHECK: template __device__ int pick<long>(long);
// CHECK: #define INSTANTIATE(T) template __global__ void fill<T>(T *);
template <class T> __device__ int pick(T) { return 1; }
template <> int pick<char>(char) { return 2; }
template int pick<long>(long);
template <class T> __global__ void fill(T *out) {
  const Reader<T> reader{{5}, 1};
  out[0] = reader.sum(), out[1] = use<T>(reader, &reader), out[2] = widths(reader, &reader) + atRunTime(reader);
  out[3] = cube(2) + square(3), out[4] = pick('a') + pick(1L);
}
#define INSTANTIATE(T) template void fill<T>(T *);
INSTANTIATE(int)

// CHECK: WAVELIFT_BOTH_SIDES inline int __popc(
// CHECK: {{^}}inline int __clz(
namespace bits {
#ifndef __CUDA_ARCH__
inline int __popc(unsigned v) { return __builtin_popcount(v); }
#endif
__device__ int count(unsigned v) { return __popc(v); }
}
#ifndef __CUDA_ARCH__
inline int __clz(int v) { return __builtin_clz(v); }
#endif

// The host's own branch is mended too.
// CHECK: float2 v = {1, 0};
__host__ __device__ float second() {
#ifndef __CUDA_ARCH__
  float2 v = {1};
  return v.y;
#else
  return 0;
#endif
}

int main() {
  Buffer<int> out(5, 0);
  fill<<<1, 1>>>(out.ptr);
  out.expect("out", {7, 28, 12, 17, 3});
  puts(cube(2) + square(1) + second() == 9 ? "PASS" : "FAIL");
}
