// The workloads of bench-simulator.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>

constexpr int Threads = 1 << 22, BlockSize = 256, Side = 256, Tile = 16;

__global__ void reduce(const float *In, float *Out) {
  __shared__ float Sums[BlockSize];
  Sums[threadIdx.x] = In[blockIdx.x * BlockSize + threadIdx.x];
  for (unsigned Step = BlockSize / 2; Step; Step /= 2) {
    __syncthreads();
    if (threadIdx.x < Step)
      Sums[threadIdx.x] += Sums[threadIdx.x + Step];
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Sums[0];
}

__global__ void multiply(const float *A, const float *B, float *C, int N) {
  int Row = blockIdx.y * Tile + threadIdx.y;
  int Column = blockIdx.x * Tile + threadIdx.x;
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[Row * N + K] * B[K * N + Column];
  C[Row * N + Column] = Sum;
}

__global__ void multiplyTiles(const float *A, const float *B, float *C, int N) {
  __shared__ float Left[Tile][Tile], Right[Tile][Tile];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * Tile + Y, Column = blockIdx.x * Tile + X;
  float Sum = 0;
  for (int First = 0; First < N; First += Tile) {
    Left[Y][X] = A[Row * N + First + X];
    Right[Y][X] = B[(First + Y) * N + Column];
    __syncthreads();
    for (int K = 0; K < Tile; ++K)
      Sum += Left[Y][K] * Right[K][X];
    __syncthreads();
  }
  C[Row * N + Column] = Sum;
}

/// Prints and returns the best time. The last result must be 256.
template <class Fn>
double measure(const char *Name, float &Last, const Fn &Launch) {
  double Best = 1e9, BestCpu = 1e9;
  for (int Round = 0; Round < 5; ++Round) {
    Last = 0;
    auto Start = std::chrono::steady_clock::now();
    std::clock_t CpuStart = std::clock();
    Launch();
    if (hipDeviceSynchronize() != hipSuccess || Last != 256) {
      std::printf("%s gave the wrong result\n", Name);
      std::exit(1);
    }
    std::chrono::duration<double> Time =
        std::chrono::steady_clock::now() - Start;
    Best = std::min(Best, Time.count());
    BestCpu =
        std::min(BestCpu, double(std::clock() - CpuStart) / CLOCKS_PER_SEC);
  }
  std::printf("  %-26s %.3f s (CPU %.3f s)\n", Name, Best, BestCpu);
  return Best;
}

int main(int Count, char **) {
  float *In, *Out;
  if (Count > 1)
    return 0;
  if (hipMallocManaged(&In, Threads * sizeof(float)) != hipSuccess ||
      hipMallocManaged(&Out, Side * Side * sizeof(float)) != hipSuccess)
    return 1;
  std::fill_n(In, Threads, 1);
  dim3 Grid(Side / Tile, Side / Tile), Block(Tile, Tile);
  float &Corner = Out[Side * Side - 1];
  measure("256x256 product", Corner,
          [&] { multiply<<<Grid, Block>>>(In, In, Out, Side); });
  measure("256x256 product in tiles", Corner,
          [&] { multiplyTiles<<<Grid, Block>>>(In, In, Out, Side); });
  double Time = measure("block reduction", Out[Threads / BlockSize - 1], [&] {
    reduce<<<Threads / BlockSize, BlockSize>>>(In, Out);
  });
  std::printf("  %-26s %.1f million threads a second\n", "",
              Threads / Time / 1e6);
}
