// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='[dialect]'

// CHECK: :[[@LINE+1]]:{{.*}} error: for a built-in vector type, HIP's element-wise operator is used{{.*}} [dialect]
template <class V> __device__ V operator/(V a, V b) { return {a.x / b.x, a.y / b.x}; }
__device__ float2 divide(float2 a) { return a / a; }

// CHECK: :[[@LINE+1]]:{{.*}} error: HIP's element-wise operator is used instead of this one{{.*}} [dialect]
#define SHIFT(V, S) __device__ V operator+(V a, S b) { return {a.x + b, a.y}; }
SHIFT(double2, double)

template <class T> struct Point { T x, y; };
template <class T> __device__ Point<T> operator+(Point<T> a, T b) { return {a.x + b, a.y}; }
