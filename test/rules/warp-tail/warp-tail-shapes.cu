// RUN: %fixture --style=both
// Tails in awkward places, and races that only seem to stay within a warp. Each kernel leaves in
// out[0] the sum of its 64 inputs.
#include "check.h"

// FINDING-COUNT-14: warning: {{.*}} [{{warp-tail|shared-reuse}}]
// FINDING-NOT: {{warning|error}}:
#define START __shared__ volatile int s[64]; const int t = threadIdx.x; s[t] = in[t]; __syncthreads()

// CHECK-LABEL: void fallsThrough(
// CHECK:      case 64: if (t < 32) s[t] += s[t + 32];
// CHECK-NEXT:   __syncthreads();
__global__ void fallsThrough(const int *in, int *out) {
  START;
  switch (blockDim.x) {
  case 64: if (t < 32) s[t] += s[t + 32];
  case 32: if (t < 16) s[t] += s[t + 16];
  case 16: if (t < 8) s[t] += s[t + 8];
  }
  if (t == 0) *out = s[0] + s[1] + s[2] + s[3] + s[4] + s[5] + s[6] + s[7];
}

// The temporaries get a scope of their own, which the goto does not enter.
__global__ void jumpsOver(const int *in, int *out) {
  START;
  if (t >= 32) goto done;
  s[t] += s[t + 32];
  s[t] += s[t ^ 1];
  if (t % 2 == 0) atomicAdd(out, s[t + 1]);
done:;
}

// CHECK-LABEL: void fewLanes(
// CHECK:       wavelift::syncwarp(wavelift::activemask());
// DUAL-LABEL:  void fewLanes(
// DUAL:        __syncwarp(__activemask());
__global__ void fewLanes(const int *in, int *out) {
  __shared__ volatile int s[64];
  const int t = threadIdx.x;
  for (int row = t / 4; row < 16 + in[0] / 1000; row += 16) {
    s[t] = in[row * 4 + t % 4];
    if (t % 4 < 2) s[t] += s[t + 2];
    if (t % 4 == 0) atomicAdd(out, s[t] + s[t + 1]);
  }
}

// No block barrier may follow the break.
// CHECK-LABEL: void breaksOut(
// CHECK:       if (t >= gap) break;
// CHECK-NOT:   __syncthreads
// CHECK:       *out
__global__ void breaksOut(const int *in, int *out) {
  START;
  for (int gap = 32; gap > 0; gap /= 2) {
    if (t >= gap) break;
    s[t] += s[t + gap];
  }
  if (t == 0) *out = s[0];
}

// CHECK-LABEL: void listedGaps(
// CHECK:      for (int gap : gaps) {
// CHECK-NEXT:   if (t < {{.*}}gap) s[t] += s[t + gap];
// CHECK-NEXT:   __syncthreads();
__global__ void listedGaps(const int *in, int *out) {
  START;
  const int gaps[] = {32, 16, 8, 4, 2, 1};
  if (t < 32)
    for (int gap : gaps) s[t] += s[t + gap];
  if (t == 0) *out = s[0];
}

// Both tails are in one statement, and so have one fix.
#define TAIL(op) if (t < 32) { for (int gap = 32; gap > 0; gap /= 2) s[t] = s[t] op s[t + gap]; }
__global__ void eitherArm(const int *in, int *out) {
  START;
  if (in[0] < 0) { TAIL(^) } else TAIL(+)
  if (t == 0) *out = s[0];
}

// The first trips of these loops stay within a warp, and the later ones do not.
// CHECK-LABEL: void growingGaps(
// CHECK-NOT:   syncwarp
__global__ void growingGaps(const int *in, int *out) {
  START;
  for (int level = 0; level < 6 + in[0] / 1000; level++)
    if (t % (2 << level) == 0) s[t] += s[t + (1 << level)];
  if (t == 0) *out = s[0];
}
__global__ void unknownLength(const int *in, int *out) {
  __shared__ int s[2][64];
  s[threadIdx.y][threadIdx.x] = in[threadIdx.x] * threadIdx.y;
  if (threadIdx.x == 0)
    for (int i = 0; i < 64 + in[0] / 1000; i++) atomicAdd(out, s[threadIdx.y][i]);
}
__global__ void longRows(const int *in, int *out) {
  __shared__ int s[2][64 * 4];
  for (int i = 0; i < 4; i++) s[threadIdx.y][threadIdx.x * 4 + i] = in[threadIdx.x] * (i == 0) * threadIdx.y;
  if (threadIdx.x == 0)
    for (int i = 0; i < 64 * 4; i++) atomicAdd(out, s[threadIdx.y][i]);
}

// A barrier goes outside the parentheses of a statement, and of a fold expression.
template <class... Arrays> __device__ void fill(int v, Arrays *...to) { ((to[threadIdx.x] = v), ...); }
__global__ void inParentheses(const int *in, int *out) {
  __shared__ int s[64], unused[64];
  (fill(in[threadIdx.x], unused, s));
  (atomicAdd(out, s[63 - threadIdx.x]));
}

// CHECK-LABEL: void throughView(
// CHECK:      if (t < 16) view[t] += view[t + 16];
// CHECK-NEXT: __syncthreads();
struct View {
  volatile int *cells;
  __device__ View(volatile int *from) : cells(from) {}
  __device__ volatile int &operator[](int i) const { return cells[i]; }
};
__global__ void throughView(const int *in, int *out) {
  START;
  View view(s);
  if (t < 32) {
    view[t] += view[t + 32];
    view[t] += view[t + 16];
    view[t] += view[t + 8];
  }
  if (t < 8) atomicAdd(out, view[t]);
}

// Each of these helpers ends in a read that its next call would overtake.
// CHECK-LABEL: Ends ends(
// CHECK:      const Ends result = {s[0], s[63]};
// CHECK-NEXT: __syncthreads();
struct Ends { int first, last; };
__device__ Ends ends(int v) {
  __shared__ int s[64];
  s[threadIdx.x] = v;
  __syncthreads();
  return {s[0], s[63]};
}
__device__ void add(int *to, int v) { atomicAdd(to, v); }
__device__ void addMirrored(int *to, int v) {
  __shared__ int s[64];
  s[threadIdx.x] = v;
  __syncthreads();
  return add(to, s[63 - threadIdx.x]);
}
// CHECK-LABEL: int mirrored(
// CHECK:      int other(s[63 - threadIdx.x]);
// CHECK-NEXT: __syncthreads();
__device__ int mirrored(int v) {
  __shared__ int s[64];
  s[threadIdx.x] = v;
  __syncthreads();
  int other(s[63 - threadIdx.x]);
  return other;
}
__global__ void oddResults(const int *in, int *out) {
  const int zero = ends(ends(threadIdx.x).first * threadIdx.x).last;
  addMirrored(out, mirrored(mirrored(in[threadIdx.x]))), addMirrored(out, zero);
}

// CHECK-LABEL: int main(
int main() {
  const std::vector<int> values = sample<int>(64, 0, 100);
  int sum = 0;
  for (int v : values) sum += v;
  Buffer<int> in(values);
#define RUN(kernel, threads)                   \
  {                                            \
    Buffer<int> out(1, 0);                     \
    kernel<<<1, threads>>>(in.ptr, out.ptr);   \
    out.expect(#kernel, {sum});                \
  }
  RUN(fallsThrough, 64)
  RUN(jumpsOver, 64)
  RUN(fewLanes, 64)
  RUN(breaksOut, 64)
  RUN(listedGaps, 64)
  RUN(eitherArm, 64)
  RUN(inParentheses, 64)
  RUN(throughView, 64)
  RUN(oddResults, 64)
  RUN(growingGaps, 64)
  RUN(unknownLength, dim3(64, 2))
  RUN(longRows, dim3(64, 2))
  puts("PASS");
}
