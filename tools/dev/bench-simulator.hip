// The workloads of bench-simulator. Each body runs as a kernel and as a plain loop on the host, and the
// two must give the same result.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <random>
#include <vector>

constexpr int Side = 2048, Count = Side * Side, Tile = 16;

#define BODY(Name) \
  struct Name { \
    __host__ __device__ static void run(int X, int Y, int N, const float *In, float *Out); \
  }; \
  __host__ __device__ inline void Name::run(int X, int Y, int N, const float *In, float *Out)

BODY(Arithmetic) {
  unsigned State = Y * N + X;
  for (int Round = 0; Round < 256; ++Round)
    State = (State ^ State >> 13) * 1664525 + Round;
  Out[Y * N + X] = State >> 8;
}

BODY(Product) {
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += In[Y * N + K] * In[K * N + X];
  Out[Y * N + X] = Sum;
}

BODY(Stencil) {
  int At = Y * N + X;
  if (X > 0 && Y > 0 && X < N - 1 && Y < N - 1)
    Out[At] = 0.2f * (In[At] + In[At - 1] + In[At + 1] + In[At - N] + In[At + N]);
}

BODY(Saxpy) { Out[Y * N + X] += 2 * In[Y * N + X]; }

BODY(Transpose) { Out[X * N + Y] = In[Y * N + X]; }

BODY(Escape) {
  // Whole numbers, so that rounding cannot change the count.
  int Steps = 0;
  for (unsigned Value = Y * N + X + 1; Value > 1 && Steps < 200; ++Steps)
    Value = Value & 1 ? 3 * Value + 1 : Value / 2;
  Out[Y * N + X] = Steps;
}

BODY(Histogram) { __atomic_fetch_add(Out + int(In[Y * N + X] * 1024), 1.f, __ATOMIC_RELAXED); }

template <class Body> __global__ void kernel(int N, const float *In, float *Out) {
  Body::run(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, N, In, Out);
}

template <class Body> [[gnu::noinline]] void loop(int N, const float *In, float *Out) {
  for (int Y = 0; Y < N; ++Y)
    for (int X = 0; X < N; ++X)
      Body::run(X, Y, N, In, Out);
}

/// The host has no barriers, so this is held against Product.
__global__ void productInTiles(int N, const float *In, float *Out) {
  __shared__ float Left[Tile][Tile], Right[Tile][Tile];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * Tile + Y, Column = blockIdx.x * Tile + X;
  float Sum = 0;
  for (int First = 0; First < N; First += Tile) {
    Left[Y][X] = In[Row * N + First + X];
    Right[Y][X] = In[(First + Y) * N + Column];
    __syncthreads();
    for (int K = 0; K < Tile; ++K)
      Sum += Left[Y][K] * Right[K][X];
    __syncthreads();
  }
  Out[Row * N + Column] = Sum;
}

/// Each block takes its place in the grid from a counter.
__global__ void arithmeticByTicket(int N, const float *In, float *Out) {
  static __device__ unsigned Next;
  __shared__ unsigned Ticket;
  if (threadIdx.x == 0 && threadIdx.y == 0)
    Ticket = atomicAdd(&Next, 1) % (gridDim.x * gridDim.y);
  __syncthreads();
  Arithmetic::run(Ticket % gridDim.x * Tile + threadIdx.x, Ticket / gridDim.x * Tile + threadIdx.y, N, In, Out);
}

struct Time {
  double Cpu = 1e9, Clock = 1e9;
};

template <class Fn> void keepBest(Time &Best, const Fn &Work) {
  auto Start = std::chrono::steady_clock::now();
  std::clock_t CpuStart = std::clock();
  Work();
  Best.Cpu = std::min(Best.Cpu, double(std::clock() - CpuStart) / CLOCKS_PER_SEC);
  Best.Clock = std::min(Best.Clock, std::chrono::duration<double>(std::chrono::steady_clock::now() - Start).count());
}

void check(bool IsRight, const char *Name) {
  if (!IsRight) {
    std::printf("%s went wrong\n", Name);
    std::exit(1);
  }
}

using Function = void(int, const float *, float *);

/// Returns the kernel's CPU time over the loop's.
double compare(const char *Name, int N, Function *Kernel, Function *Loop, dim3 Block, bool IsManaged = false) {
  std::vector<float> In(Count), Wanted(Count), Got(Count);
  std::minstd_rand Engine;
  std::ranges::generate(In, [&] { return std::uniform_real_distribution<float>()(Engine); });
  float *From, *To;
  constexpr size_t Bytes = Count * sizeof(float);
  for (float **Each : {&From, &To})
    check((IsManaged ? hipMallocManaged(Each, Bytes) : hipMalloc(Each, Bytes)) == hipSuccess, Name);
  check(hipMemcpy(From, In.data(), Bytes, hipMemcpyHostToDevice) == hipSuccess, Name);
  check(hipMemset(To, 0, Bytes) == hipSuccess, Name);

  Time Host, Simulated;
  for (int Round = 0; Round < 10; ++Round) {
    keepBest(Host, [&] { Loop(N, In.data(), Wanted.data()); });
    keepBest(Simulated, [&] {
      Kernel<<<dim3(N / Block.x, N / Block.y), Block>>>(N, From, To);
      check(hipDeviceSynchronize() == hipSuccess, Name);
    });
  }
  check(hipMemcpy(Got.data(), To, Bytes, hipMemcpyDeviceToHost) == hipSuccess, Name);
  check(std::ranges::equal(Got, Wanted, [](float A, float B) { return std::abs(A - B) <= 1e-4 * B; }), Name);
  check(hipFree(From) == hipSuccess && hipFree(To) == hipSuccess, Name);
  std::printf("  %-28s %7.2f ms, %5.2f times the host's %6.2f ms, on %.1f cores\n", Name, 1e3 * Simulated.Cpu,
              Simulated.Cpu / Host.Cpu, 1e3 * Host.Cpu, Simulated.Cpu / Simulated.Clock);
  return Simulated.Cpu / Host.Cpu;
}

template <class Body> double compare(const char *Name, int N, dim3 Block, bool IsManaged = false) {
  return compare(Name, N, kernel<Body>, loop<Body>, Block, IsManaged);
}

int main() {
  const dim3 Square(Tile, Tile), Row(256);
  const double Ratios[] = {compare<Arithmetic>("integer arithmetic", 512, Row),
                           compare<Escape>("divergent loop", 512, Row),
                           compare<Product>("matrix product", 400, Square),
                           compare<Stencil>("five-point stencil", Side, Square),
                           compare<Saxpy>("saxpy", Side, Row),
                           compare<Transpose>("transposition", Side, Square),
                           compare<Histogram>("histogram", Side, Row)};
  double Logarithms = 0;
  for (double Each : Ratios)
    Logarithms += std::log(Each);
  std::printf("  geometric mean %.2f\n", std::exp(Logarithms / std::size(Ratios)));
  compare("arithmetic after an atomic", 512, arithmeticByTicket, loop<Arithmetic>, Square);
  compare("product in shared memory", 400, productInTiles, loop<Product>, Square);
  compare<Stencil>("stencil in blocks of 8 by 8", Side, dim3(8, 8));
  compare<Stencil>("stencil in managed memory", Side, Square, true);
}
