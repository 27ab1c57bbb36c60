// RUN: %fixture
// FINDING: warning: 's' is overwritten while another warp may still be reading it
// Each row of a 2-D block reuses its own slots, and the rows' width is chosen at run time.
#include "check.h"

__global__ void mirrorRows(const int *in, int *out, int rounds) {
  extern __shared__ int s[];
  int x = threadIdx.x, w = blockDim.x, y = threadIdx.y, sum = 0;
  int *row = s + y * w;
  for (int r = 0; r < rounds; r++) {
    row[x] = in[(r * blockDim.y + y) * w + x];
    __syncthreads();
    sum += row[w - 1 - x];
  }
  out[y * w + x] = sum;
}

int main(int argc, char **) {
  const int rounds = 3, width = argc > 1 ? 32 : 128, n = 256;
  auto in = sample<int>(rounds * n, 1, 100);
  std::vector<int> want(n);
  for (int i = 0; i < rounds * n; i++) want[i % n] += in[i / width * width + width - 1 - i % width];
  Buffer<int> dIn(in), dOut(n, 0);
  mirrorRows<<<1, dim3(width, n / width), n * sizeof(int)>>>(dIn.ptr, dOut.ptr, rounds);
  CHECK(cudaGetLastError());
  dOut.expect("sums", want);
  puts("PASS");
}
