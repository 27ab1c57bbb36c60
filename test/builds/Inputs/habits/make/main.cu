#include "record.h"
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
extern "C" void fill(Record *record);
int devices();
#define float4(x, y, z, w) make_float4(x, y, z, w)
#define uint2(x, y) make_uint2(x, y)

__global__ void add(Record record, int *sum) { *sum = record.position.w + record.pair.y + record.last.tag; }

int main() {
  int threads = 0, sum = 0, *result;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  ++threads;
  nvtxMarkA("counted");
  Record record = {};
  fill(&record);
  cudaMalloc(&result, sizeof sum);
  add<<<1, 1>>>(record, result);
  cudaMemcpy(&sum, result, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%d threads, %d device, sum %d\n", threads, devices(), sum);
}
