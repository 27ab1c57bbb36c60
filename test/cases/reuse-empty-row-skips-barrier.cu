// RUN: %fixture
// FINDING: warning: 'bounds' is overwritten while another warp may still be reading it
// The only barrier between reading a row's header and writing the next is in the loop over its
// tiles, and an empty row makes no trip.
#include "check.h"

__global__ void rowSums(const int *start, const int *values, int *out, int rows) {
  __shared__ int bounds[2], tile[128];
  int t = threadIdx.x;
  for (int row = 0; row < rows; row++) {
    if (t < 2) bounds[t] = start[row + t];
    __syncthreads();
    int first = bounds[0], last = bounds[1], sum = 0;
    for (int base = first; base < last; base += 128) {
      tile[t] = base + t < last ? values[base + t] : 0;
      __syncthreads();
      sum += tile[127 - t];
      __syncthreads();
    }
    atomicAdd(&out[row], sum);
  }
}

int main() {
  std::vector<int> start{0, 200, 200, 330, 330, 400}, values = sample<int>(400, 1, 100), want(5);
  for (int r = 0; r < 5; r++)
    for (int j = start[r]; j < start[r + 1]; j++) want[r] += values[j];
  Buffer<int> dStart(start), dValues(values), dOut(5, 0);
  rowSums<<<1, 128>>>(dStart.ptr, dValues.ptr, dOut.ptr, 5);
  CHECK(cudaGetLastError());
  dOut.expect("sums", want);
  puts("PASS");
}
