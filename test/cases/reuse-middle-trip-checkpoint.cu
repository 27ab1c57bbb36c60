// RUN: %fixture
// FINDING: warning: 's' is overwritten while another warp may still be reading it
// Every 100th step of a long loop also reads a far slot after the step's last barrier.
#include "check.h"

__global__ void relax(const int *in, int *out) {
  __shared__ int s[128];
  int t = threadIdx.x, v = in[t], seen = 0;
  for (int step = 0; step < 250; step++) {
    s[t] = v;
    __syncthreads();
    v = (v + s[(t + 1) % 128]) % 1000;
    __syncthreads();
    if (step % 100 == 99) seen += s[127 - t];
  }
  out[t] = seen;
}

int main() {
  auto in = sample<int>(128, 1, 100);
  std::vector<int> v(in), want(128);
  for (int step = 0; step < 250; step++) {
    std::vector<int> s(v);
    for (int t = 0; t < 128; t++) v[t] = (s[t] + s[(t + 1) % 128]) % 1000, want[t] += step % 100 == 99 ? s[127 - t] : 0;
  }
  Buffer<int> dIn(in), dOut(128, 0);
  relax<<<1, 128>>>(dIn.ptr, dOut.ptr);
  dOut.expect("seen", want);
  puts("PASS");
}
