// The port adds lines above the fault, and the Makefile ignores the program's status.
__global__ void fill(int *values) {
  values[threadIdx.x] = __shfl_sync(0xffffffff, threadIdx.x, 0);
}

int main() {
  int *values;
  cudaMalloc(&values, 32 * sizeof(int));
  fill<<<1, 64>>>(values);
  return cudaDeviceSynchronize();
}
