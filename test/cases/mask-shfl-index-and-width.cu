// RUN: %fixture
// A shuffle's source lane counts from the start of the caller's warp, or of its 16-lane segment,
// and wraps at that width. The values are doubles whose two halves both matter.
#include "check.h"

constexpr int N = 256;

__global__ void gather(const double *in, double *out) {
  const unsigned everyone = 0xffffffff;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;
  double v = in[i];
  out[0 * N + i] = __shfl_sync(everyone, v, 0);
  out[1 * N + i] = __shfl_sync(everyone, v, 31 - lane);
  out[2 * N + i] = __shfl_sync(everyone, v, lane + 5);
  out[3 * N + i] = __shfl_sync(everyone, v, 3, 16);
  out[4 * N + i] = __shfl_sync(everyone, v, lane + 1, 16);
  out[5 * N + i] = __shfl_down_sync(everyone, v, 6, 16);
  out[6 * N + i] = __shfl_up_sync(everyone, v, 2, 16);
}

int main() {
  auto in = sample<double>(N, 1, 100000);
  for (int i = 0; i < N; i++) in[i] += (i + 1) / 1073741824.0;
  std::vector<double> want(7 * N);
  for (int i = 0; i < N; i++) {
    int warp = i & ~31, segment = i & ~15;
    want[0 * N + i] = in[warp];
    want[1 * N + i] = in[i ^ 31];
    want[2 * N + i] = in[warp + (i + 5) % 32];
    want[3 * N + i] = in[segment + 3];
    want[4 * N + i] = in[segment + (i + 1) % 16];
    want[5 * N + i] = in[i % 16 + 6 < 16 ? i + 6 : i];
    want[6 * N + i] = in[i % 16 >= 2 ? i - 2 : i];
  }

  Buffer<double> dIn(in), dOut(7 * N, -1);
  gather<<<2, N / 2>>>(dIn.ptr, dOut.ptr);
  CHECK(cudaGetLastError());
  dOut.expect("out", want);
  puts("PASS");
}

// CHECK: wavelift::shfl_sync(everyone, v, lane + 5);
