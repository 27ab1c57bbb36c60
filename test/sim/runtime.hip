// HIP's interface on the host.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx942 --arch gfx1030 %s | FileCheck %s --match-full-lines
#include "Inputs/expect.h"
#include <thread>

__device__ int table[4] = {1, 2, 3, 4};
__global__ void add(int *cells, int amount) { cells[threadIdx.x] += amount + table[0] - 1; }
__global__ void __launch_bounds__(128) bounded(int *cells) {
  __shared__ volatile char big[40000];
  big[*cells] = 1;
}

__global__ void prints(const char *text) {
  if (threadIdx.x == 1)
    printf("%5d|%-4u|%lld|%#x|%c|%.2f|%e|%*d|%s|%.3s|%%|%zu\n", -12, 7u, -(1ll << 40), 255, 'q', 2.5f, 1e10, 4, 9,
           text, "abcdef", sizeof(int));
}

// CHECK: gfx942:sramecc+:xnack- 9.4 64
// CHECK-NEXT: -12|7 |-1099511627776|0xff|q|2.50|1.000000e+10| 9|a text that needs more than one of the mailbox's packets to get through|abc|%|4
// CHECK-NEXT: PASS
// CHECK-NEXT: gfx1030 10.3 32
// CHECK: PASS
void device() {
  hipDeviceProp_t properties;
  OK(hipGetDeviceProperties(&properties, 0));
  printf("%s %d.%d %d\n", properties.gcnArchName, properties.major, properties.minor, properties.warpSize);
  EXPECT(properties.warpSize == hostWarpSize() && properties.maxThreadsDim[2] == 1024);

  // An error stays until it is read, whatever succeeds in between.
  FAILS(hipSetDevice(1), hipErrorInvalidDevice);
  OK(hipSetDevice(0));
  std::thread([] { OK(hipPeekAtLastError()); }).join();
  FAILS(hipGetLastError(), hipErrorInvalidDevice);
  OK(hipGetLastError());
  EXPECT(!strcmp(hipGetErrorString(hipErrorInvalidValue), "invalid argument"));

  char *text = managed<char>(100);
  strcpy(text, "a text that needs more than one of the mailbox's packets to get through");
  prints<<<1, 2>>>(text);
}

void launches() {
  int *cells = managed<int>(1024), blocks, threads;
  add<<<0, 32>>>(cells, 1);
  FAILS(hipGetLastError(), hipErrorInvalidConfiguration);
  add<<<1, dim3(32, 33)>>>(cells, 1);
  FAILS(hipGetLastError(), hipErrorInvalidConfiguration);
  add<<<1, 32, 65537>>>(cells, 1);
  FAILS(hipGetLastError(), hipErrorInvalidValue);
  bounded<<<1, 129>>>(cells);
  FAILS(hipGetLastError(), hipErrorLaunchFailure);
  void *arguments[] = {&cells};
  FAILS(hipLaunchKernel((void *)launches, 1, 1, arguments), hipErrorInvalidDeviceFunction);
  FAILS(hipLaunchCooperativeKernel(bounded, 1000, 64, arguments, 0, 0), hipErrorCooperativeLaunchTooLarge);
  EXPECT(cells[0] == 0);

  hipFuncAttributes attributes;
  OK(hipFuncGetAttributes(&attributes, (void *)bounded));
  EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes == 40000);
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, 0));
  EXPECT(blocks == 1);
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  EXPECT(blocks == 8);
  OK(hipOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded));
  EXPECT(threads == 128 && blocks > 0);
}

hipPointerAttribute_t attributesOf(const void *pointer) {
  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, pointer));
  return attributes;
}

void memory() {
  int host[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *onDevice, *pinned, *mapped, junk;
  OK(hipMalloc(&onDevice, sizeof host));
  OK(hipMemcpy(onDevice, host, sizeof host, hipMemcpyHostToDevice));
  FAILS(hipMemcpy(onDevice + 1, host, sizeof host, hipMemcpyHostToDevice), hipErrorInvalidValue);
  FAILS(hipMemset(host, 0, 4), hipErrorInvalidValue);
  OK(hipMemsetD32(onDevice + 6, 99, 2));
  OK(hipHostMalloc(&pinned, sizeof host));
  OK(hipMemcpy(pinned, onDevice, sizeof host, hipMemcpyDefault));
  add<<<1, 8>>>(pinned, 10);
  OK(hipDeviceSynchronize());
  EXPECT(pinned[5] == 16 && pinned[7] == 109);
  EXPECT(attributesOf(onDevice + 3).type == hipMemoryTypeDevice && attributesOf(pinned).type == hipMemoryTypeHost);
  EXPECT(attributesOf(host).type == hipMemoryTypeUnregistered && attributesOf(managed<int>(1)).isManaged);
  FAILS(hipFree(onDevice + 1), hipErrorInvalidValue);
  OK(hipFree(onDevice));
  FAILS(hipFree(onDevice), hipErrorInvalidValue);
  FAILS(hipMemcpy(host, onDevice, 4, hipMemcpyDeviceToHost), hipErrorInvalidValue);
  FAILS(hipMalloc(&onDevice, 1ull << 50), hipErrorOutOfMemory);
  OK(hipHostFree(pinned));

  // A large allocation holds junk too, without taking the host's memory.
  OK(hipMalloc(&onDevice, 12ull << 30));
  OK(hipMemcpy(&junk, onDevice + (1 << 30), 4, hipMemcpyDeviceToHost));
  EXPECT(junk == int(0xdbdbdbdb));
  OK(hipFree(onDevice));

  OK(hipHostRegister(host, sizeof host, hipHostRegisterMapped));
  OK(hipHostGetDevicePointer((void **)&mapped, host + 2, 0));
  add<<<1, 6>>>(mapped, 100);
  OK(hipDeviceSynchronize());
  EXPECT(host[1] == 2 && host[2] == 103 && attributesOf(mapped).hostPointer == host + 2);
  OK(hipHostUnregister(host));
  FAILS(hipHostUnregister(host), hipErrorHostMemoryNotRegistered);

  OK(hipMemcpyToSymbol(table, host + 2, 8, 4));
  OK(hipMemcpyFromSymbol(host, table, 16));
  EXPECT(host[0] == 1 && host[1] == 103 && host[2] == 104 && host[3] == 4);
  FAILS(hipMemcpyToSymbol(table, host, 8, 12), hipErrorInvalidValue);
  FAILS(hipMemcpyToSymbol(host, host, 4), hipErrorInvalidSymbol);

  size_t pitch;
  char rows[3][4] = {"abc", "def", "ghi"}, *pitched;
  OK(hipMallocPitch((void **)&pitched, &pitch, 4, 3));
  EXPECT(pitch == 256);
  OK(hipMemcpy2D(pitched, pitch, rows, 4, 4, 3, hipMemcpyHostToDevice));
  OK(hipMemset2D(pitched + pitch + 1, pitch, '-', 1, 2));
  OK(hipMemcpy2D(rows, 4, pitched, pitch, 4, 3, hipMemcpyDeviceToHost));
  EXPECT(!memcmp(rows, "abc\0d-f\0g-i", 12));
  FAILS(hipMemcpy2D(rows, 3, pitched, pitch, 4, 3, hipMemcpyDeviceToHost), hipErrorInvalidPitchValue);

  hipMemPool_t pool;
  uint64_t used, most;
  OK(hipDeviceGetDefaultMemPool(&pool, 0));
  OK(hipMallocAsync((void **)&onDevice, 4096, 0));
  OK(hipFreeAsync(onDevice, 0));
  OK(hipMemPoolGetAttribute(pool, hipMemPoolAttrUsedMemCurrent, &used));
  OK(hipMemPoolGetAttribute(pool, hipMemPoolAttrUsedMemHigh, &most));
  EXPECT(used == 0 && most == 4096);
}

void streams() {
  int *cells = managed<int>(1);
  hipStream_t stream;
  hipEvent_t start, stop;
  float milliseconds;
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&stop));
  OK(hipEventRecord(start, stream));
  FAILS(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);
  add<<<1, 1, 0, stream>>>(cells, 3);
  OK(hipLaunchHostFunc(stream, [](void *cell) { *(int *)cell *= 2; }, cells));
  OK(hipEventRecord(stop, stream));
  OK(hipEventSynchronize(stop));
  OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT(*cells == 6 && milliseconds > 0);
  OK(hipStreamQuery(hipStreamPerThread));
  OK(hipStreamDestroy(stream));
  FAILS(hipMemsetAsync(cells, 0, 4, stream), hipErrorContextIsDestroyed);
}

void capture() {
  int *cells = managed<int>(2);
  hipStream_t main, side;
  hipEvent_t fork, join;
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamCreate(&main));
  OK(hipStreamCreate(&side));
  OK(hipEventCreate(&fork));
  OK(hipEventCreate(&join));
  auto record = [&](int amount, bool joins) {
    OK(hipStreamBeginCapture(main, hipStreamCaptureModeGlobal));
    add<<<1, 1, 0, main>>>(cells, amount);
    OK(hipEventRecord(fork, main));
    OK(hipStreamWaitEvent(side, fork));
    OK(hipMemcpyAsync(cells + 1, cells, 4, hipMemcpyDefault, side));
    OK(hipEventRecord(join, side));
    if (joins) OK(hipStreamWaitEvent(main, join));
    return hipStreamEndCapture(main, &graph);
  };
  FAILS(record(1, false), hipErrorStreamCaptureUnjoined);
  OK(record(1, true));
  EXPECT(cells[0] == 0);
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(hipGraphDestroy(graph));
  OK(hipGraphLaunch(executable, main));
  OK(record(10, true));
  hipGraphNode_t culprit;
  hipGraphExecUpdateResult result;
  OK(hipGraphExecUpdate(executable, graph, &culprit, &result));
  OK(hipGraphLaunch(executable, main));
  OK(hipStreamSynchronize(main));
  EXPECT(cells[0] == 11 && cells[1] == 11);

  // Each launch allocates anew what the host has freed since the last.
  int *fresh;
  OK(hipStreamBeginCapture(main, hipStreamCaptureModeGlobal));
  OK(hipMallocAsync((void **)&fresh, 4, main));
  add<<<1, 1, 0, main>>>(fresh, 1);
  OK(hipStreamEndCapture(main, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  for (int round = 0; round < 2; round++) {
    OK(hipGraphLaunch(executable, main));
    OK(hipFreeAsync(fresh, main));
  }

  OK(hipStreamBeginCapture(main, hipStreamCaptureModeGlobal));
  FAILS(hipMalloc(&cells, 4), hipErrorStreamCaptureUnsupported);
  FAILS(hipStreamEndCapture(main, &graph), hipErrorStreamCaptureInvalidated);
}

void graphs() {
  int *cell = managed<int>(1), amount = 5;
  hipGraph_t graph;
  hipGraphNode_t kernel, fill;
  hipGraphExec_t executable;
  void *arguments[] = {&cell, &amount};
  hipKernelNodeParams launch = {1, nullptr, (void *)add, 1, arguments, 0}, kept;
  hipMemsetParams hundred = {cell, 4, 1, 0, 100, 1};
  OK(hipGraphCreate(&graph, 0));
  OK(hipGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
  OK(hipGraphAddMemsetNode(&fill, graph, nullptr, 0, &hundred));
  OK(hipGraphAddDependencies(graph, &fill, &kernel, 1));
  amount = 7;
  OK(hipGraphKernelNodeGetParams(kernel, &kept));
  EXPECT(*(int *)kept.kernelParams[1] == 5);
  OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
  OK(hipGraphLaunch(executable, 0));
  OK(hipDeviceSynchronize());
  EXPECT(*cell == 105);
  OK(hipGraphExecKernelNodeSetParams(executable, kernel, &launch));
  OK(hipGraphLaunch(executable, 0));
  OK(hipDeviceSynchronize());
  EXPECT(*cell == 107);
  OK(hipGraphAddDependencies(graph, &kernel, &fill, 1));
  FAILS(hipGraphInstantiateWithFlags(&executable, graph, 0), hipErrorInvalidValue);
}

int main() {
  for (auto part : {device, launches, memory, streams, capture, graphs}) part();
  puts("PASS");
}
