// RUN: %fixture
// Loads and stores with cache hints, on scalar and vector types.
// The hints must not change the values that are moved.
#include <cstdio>
#include <cuda_runtime.h>

struct Data {
  int4 quad, quadCopy;
  float terms[4], sum, twice;
};

__global__ void move(Data *d) {
  __stcs(&d->quadCopy, __ldcs(&d->quad));
  const float sum = __ldg(&d->terms[0]) + __ldca(&d->terms[1]) + __ldcg(&d->terms[2]) +
                    __ldcv(&d->terms[3]);
  __stcg(&d->sum, sum);
  __stwt(&d->twice, 2 * sum);
}

int main() {
  Data host = {{1, 2, 3, 4}, {0, 0, 0, 0}, {1, 2, 4, 8}, 0, 0}, *dev;
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, &host, sizeof host, cudaMemcpyHostToDevice);
  move<<<1, 1>>>(dev);
  cudaMemcpy(&host, dev, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dev);
  const int4 q = host.quadCopy;
  if (q.x != 1 || q.y != 2 || q.z != 3 || q.w != 4 || host.sum != 15 || host.twice != 30) {
    std::printf("got %d %d %d %d, %g, %g; want 1 2 3 4, 15, 30\n", q.x, q.y, q.z, q.w, host.sum,
                host.twice);
    return 1;
  }
  std::puts("PASS");
  return 0;
}
