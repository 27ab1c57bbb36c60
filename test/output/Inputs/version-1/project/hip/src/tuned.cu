#include <hip/hip_runtime.h>

const int Threads = 512;

__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void start(int *v) { fill<<<1, Threads>>>(v); }
