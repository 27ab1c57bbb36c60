// However a pointer to shared memory travels, the race behind it is found, and
// the same code with its barrier gets no finding.
//
// RUN: grep -n '^KERNEL' %s | cut -d: -f1 > %t.want
// RUN: not wavelift check %s 2> %t.log
// RUN: grep 'is read while another warp' %t.log | cut -d: -f2 | diff %t.want -
// RUN: FileCheck %s < %t.log
// RUN: wavelift check %s -DWAIT='__syncthreads()' -DFOLLOWED_ONLY --disable=analysis
#include <cstdint>
#include <cstring>
#include <cuda/std/array>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <new>

#ifndef WAIT
#define WAIT
#endif
#define KERNEL(name) __global__ void name(int *out, int n, bool flag)
#define START __shared__ int a[256], b[256]; const int t = threadIdx.x

KERNEL(filledTable) { START; int *p[2]; p[0] = a; p[1] = b; p[0][t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(tableByParameter) { START; int *p[2] = {a, b}; p[n & 1][t] = t; WAIT; out[t] = p[n & 1][t ^ 64]; }
KERNEL(tableByThread) { START; int *p[2] = {a, b}; p[t & 1][t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(storedByParameter) { START; int *p[2]; p[n & 1] = a; p[n & 1][t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(besideArray) { START; struct { int own[4]; int *p; } r; r.p = a; r.own[n] = 1; r.p[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(sharedPointer) { START; __shared__ int *p; if (t == 0) p = a; __syncthreads(); p[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(sharedTable) { START; __shared__ int *p[2]; if (t < 2) p[t] = t ? b : a; __syncthreads(); p[1][t] = t; WAIT; out[t] = b[t ^ 64]; }
KERNEL(sharedByParameter) { START; __shared__ int *p[2]; if (t < 2) p[t] = t ? b : a; __syncthreads(); p[n & 1][t] = t; WAIT; out[t] = p[n & 1][t ^ 64]; }
__device__ int *table[64];
KERNEL(globalTable) { START; table[blockIdx.x] = a; __syncthreads(); table[blockIdx.x][t] = t; WAIT; out[t] = a[t ^ 64]; }
struct View { int size; int *p; };
KERNEL(sharedRecord) { START; __shared__ View v; if (t == 0) v = View{1, a}; __syncthreads(); View mine = v; mine.p[t] = t; WAIT; out[t] = a[t ^ 64]; }

KERNEL(integer) { START; uintptr_t i = (uintptr_t)a; ((int *)i)[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(narrowed) { START; unsigned i = __cvta_generic_to_shared(a); ((int *)__cvta_shared_to_generic(i))[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(masked) { START; int *p = (int *)(((size_t)(a + n) + 15) & ~(size_t)15); p[t] = t; WAIT; out[t] = p[t ^ 64]; }
KERNEL(divided) { START; int *p = (int *)(((size_t)(a + n) + 15) / 16 * 16); p[t] = t; WAIT; out[t] = p[t ^ 64]; }
KERNEL(shifted) { START; int *p = (int *)(((size_t)(a + n) + 15) >> 4 << 4); p[t] = t; WAIT; out[t] = p[t ^ 64]; }
KERNEL(assumed) { START; ((int *)__builtin_assume_aligned(a, 16))[t] = t; WAIT; out[t] = a[t ^ 64]; }

KERNEL(chosenFirst) { START; int *p = flag ? a : b; p[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(chosenSecond) { START; int *p = a; if (flag) p = b; p[t] = t; WAIT; out[t] = b[t ^ 64]; }
KERNEL(chosenOrGlobal) { START; int *p = flag ? out : a; a[t] = t; WAIT; out[t] = p[t ^ 64]; }
KERNEL(swapped) { START; int *p = a, *q = b; cuda::std::swap(p, q); p[t] = t; WAIT; out[t] = b[t ^ 64]; }

struct Base { int *p; __device__ Base(int *q) : p(q) {} __device__ int &operator[](int i) { return p[i]; } };
struct Count { int count = 0; };
struct Derived : Base { __device__ Derived(int *q) : Base(q) {} };
struct Second : Count, Base { __device__ Second(int *q) : Base(q) { count = 1; } };
struct Heir : Base { using Base::Base; };
struct Delegate { int *p; __device__ Delegate(int *q, int k) : p(q + k) {} __device__ Delegate(int *q) : Delegate(q, 0) {} };
struct Plain : View { int more; };
KERNEL(derived) { START; Derived d(a); d[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(secondBase) { START; Second d(a); Base *up = &d; up->p[t] = t; WAIT; out[t] = d[t ^ 64]; }
KERNEL(inherited) { START; Heir d(a); d[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(delegated) { START; Delegate d(a); d.p[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(aggregateBase) { START; Plain d{{1, a}, 2}; d.p[t] = t; WAIT; out[t] = a[t ^ 64]; }
struct Storage { int cells[256]; };
struct Holder { Storage &s; __device__ Holder(Storage &from) : s(from) {} };
struct Alias { int (&cells)[256]; };
KERNEL(referenceMember) { START; __shared__ Storage s; Holder h(s); h.s.cells[t] = t; WAIT; out[t] = s.cells[t ^ 64]; }
KERNEL(referenceInList) { START; Alias h{a}; h.cells[t] = t; WAIT; out[t] = a[t ^ 64]; }
struct Converts { int *p; __device__ operator int *() const { return p; } };
KERNEL(converted) { START; Converts c{a}; c[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(inUnion) { START; union { int *p; size_t i; } u; u.i = (size_t)a; u.p[t] = t; WAIT; out[t] = a[t ^ 64]; }
struct Nameless { int k; union { int *p; float *f; }; __device__ Nameless(int *q) : p(q) { k = 0; } };
KERNEL(namelessUnion) { START; Nameless u(a); u.p[t] = t; WAIT; out[t] = a[t ^ 64]; }

KERNEL(bound) { START; auto [size, p] = View{1, a}; p[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(boundPair) { START; auto [p, q] = cuda::std::make_pair(a + 0, b + 0); q[t] = t; WAIT; out[t] = b[t ^ 64]; }
KERNEL(captured) { START; int *p = a; auto at = [=](int i) -> int & { return p[i]; }; at(t) = t; WAIT; out[t] = at(t ^ 64); }
__device__ auto setter(int *p, int t) { return [=](int v) { p[t] = v; }; }
KERNEL(returnedLambda) { START; setter(a, t)(1); WAIT; out[t] = a[t ^ 64]; }
struct Runner { int *other; template <class F> __device__ void run(F f) { f(); } };
struct Owner { int *p; __device__ void fill(Runner r) { r.run([this] { p[threadIdx.x] = threadIdx.x; }); } };
KERNEL(capturedThis) { START; Owner{a}.fill({b}); WAIT; out[t] = a[t ^ 64]; }
struct Cursor { int *p; __device__ int &operator*() { return *p; } __device__ void operator++() { p += 256; } __device__ bool operator!=(Cursor end) { return p < end.p; } };
struct Share { int *from, *to; __device__ Cursor begin() { return {from}; } __device__ Cursor end() { return {to}; } };
KERNEL(iterated) { START; for (int &cell : Share{a + t, a + 256}) cell = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(afterComma) { START; int &cell = (++n, a[t]); cell = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(placed) { START; int *p = new (b) int[256]; p[t] = t; WAIT; out[t] = b[t ^ 64]; }
KERNEL(fieldsInList) { START; View from{1, a}; View to{from.size, from.p}; Converts c{to.p}; c[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(blockValue) { START; ({ int *p = a; p; })[t] = t; WAIT; out[t] = a[t ^ 64]; }

KERNEL(sharedArray) { START; __shared__ cuda::std::array<int, 256> s; s[t] = t; WAIT; out[t] = s.data()[t ^ 64]; }
KERNEL(arrayOfPointers) { START; cuda::std::array<int *, 2> p{a, b}; p[1][t] = t; WAIT; out[t] = b[t ^ 64]; }
KERNEL(span) { START; cuda::std::span<int> s(a, 256); s[t] = t; WAIT; out[t] = s.subspan(0, n)[t ^ 64]; }
KERNEL(copiedPointer) { START; int *p = a, *q; memcpy(&q, &p, sizeof p); q[t] = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(copiedInto) { START; memcpy(&a[t], out + t, 4); WAIT; out[t] = a[t ^ 64]; }
KERNEL(cleared) { START; if (t == 0) memset(a, 0, sizeof a); WAIT; out[t] = a[t]; }
KERNEL(forwarded) { START; int &&cell = cuda::std::move(a[t]); cell = t; WAIT; out[t] = a[t ^ 64]; }
KERNEL(outParameter) { __shared__ float s[256], c[256]; sincosf(n, &s[threadIdx.x], &c[threadIdx.x]); WAIT; *out = c[0]; }
KERNEL(assembly) { START; asm volatile("st.shared.u32 [%0], %1;" ::"r"((unsigned)__cvta_generic_to_shared(a + t)), "r"(t)); WAIT; out[t] = a[t ^ 64]; }

// A pointer that cannot be followed is a finding of its own.
#ifndef FOLLOWED_ONLY
// CHECK: 'scrambled' could not be checked in full, because a pointer to shared memory could not be followed
__global__ void scrambled(size_t key) { START; *(int *)(((size_t)a ^ key) ^ key) = t; }
// CHECK: 'inTuple' could not be checked in full, because a pointer
__global__ void inTuple() { START; auto [p, q] = cuda::std::make_tuple(a + 0, b + 0); q[t] = t; }
// CHECK: 'toMember' could not be checked in full, because a pointer
__global__ void toMember(int (Storage::*field)[256]) { __shared__ Storage s; (s.*field)[0] = 1; }
// CHECK: 'indirect' could not be checked in full, because it hands shared memory to a function
__global__ void indirect(void (*step)(int *)) { START; step(a); }
__device__ void elsewhere(View view);
// CHECK: 'inRecord' could not be checked in full, because it hands
__global__ void inRecord() { START; elsewhere({1, a}); }
__device__ void elsewhere(Storage &storage);
// CHECK: 'byReference' could not be checked in full, because it hands
__global__ void byReference() { __shared__ Storage s; elsewhere(s); }
#endif
