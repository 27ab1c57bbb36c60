// Each instance of a host template launches with a block of its own size.
// RUN: wavelift check %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

// With N / 2 threads, no two of them have a slot in common. With more, they do.
template <int N> __global__ void halves(int *data, int rounds) {
  __shared__ int s[4 * N];
  for (int round = 0; round < rounds; ++round) {
    s[threadIdx.x] = data[threadIdx.x];
    s[threadIdx.x + N / 2] = round;
    __syncthreads();
    data[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + N / 2];
  }
}

template <int N> void start(int *data, int rounds, dim3 block) { halves<N><<<1, block>>>(data, rounds); }
template <int N> void run(int *data, int rounds) {
  dim3 block(N / 2);
  start<N>(data, rounds, block);
}
void runAll(int *data, int rounds) { run<128>(data, rounds), run<256>(data, rounds); }
// CHECK: Checked 1 file
