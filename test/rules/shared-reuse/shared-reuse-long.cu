// The analysis of a long kernel ends, and still finds the race after its loops and calls.
// RUN: not wavelift check %s 2>&1 | FileCheck %s --implicit-check-not='{{warning|error}}:'

template <int Depth> __device__ int mix(const int *s, int v) {
  for (int i = 0; i < 4; i++) v = mix<Depth - 1>(s, v + i) ^ mix<Depth - 1>(s, v * 3);
  return v;
}
template <> __device__ int mix<0>(const int *s, int v) { return v + s[v & 255]; }

__global__ void churn(int *out) {
  __shared__ int s[256];
  s[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  int v = mix<9>(s, threadIdx.x);
  // CHECK: :[[@LINE+1]]:3: warning: 's' is overwritten while another warp may still be reading it
  s[threadIdx.x] = v;
  __syncthreads();
  out[threadIdx.x] = s[255 - threadIdx.x];
}

void launch(int *out) { churn<<<1, 256>>>(out); }
