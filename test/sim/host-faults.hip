// Faults between the host, its streams and its devices, each beside the forms that are right.
// REQUIRES: rocm
// RUN: wavelift run -w --devices 2 -o %t %s -- right | FileCheck %s --check-prefix=RIGHT
// RIGHT: PASS
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefix
#include "Inputs/expect.h"
#include <csignal>
#include <string>

__global__ void fill(int *cells, int value) { cells[threadIdx.x] = value; }
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void everyOther(int *cells, int first) { cells[2 * threadIdx.x + first] = 7; }
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void publish(volatile int *flag, int *data) {
  *data = 5;
  __threadfence_system();
  *flag = 1;
}
__device__ int variable;

int *device, *other, *pinned, *shared, plain[128];
hipStream_t a, b, apart;
hipEvent_t event;

// RUN: not %t touches %{check} TOUCHES
// RUN: env WAVELIFT_CHECKS=no-memory %t touches
void touches() {
  // TOUCHES: host-faults.hip:[[@LINE+2]]:{{[0-9]+}}: error: the host reads or writes device memory{{.*}}[host-access]
  // TOUCHES: note: the memory is allocated here
  plain[0] = device[3];
}

// RUN: not %t streams %{check} STREAMS
// RUN: env WAVELIFT_COMPILE_AFTER=1 not %t streams %{check} STREAMS
// RUN: env WAVELIFT_CHECKS=no-streams %t streams
void streams() {
  // STREAMS: host-faults.hip:11:{{.*}} error: this kernel copy{{.*}} uses memory that work in another stream{{.*}}[missing-sync]
  // STREAMS-NEXT: host-faults.hip:[[@LINE+4]]:{{.*}} note: it is launched here
  // STREAMS-NEXT: host-faults.hip:10:{{.*}} note: the earlier kernel fill(int*, int) writes the memory here
  // STREAMS-NEXT: host-faults.hip:[[@LINE+1]]:{{.*}} note: it is launched here
  fill<<<1, 64, 0, a>>>(device, 1);
  copy<<<1, 64, 0, b>>>(other, device);
}

// RUN: not %t unblocked %{check} UNBLOCKED
void unblocked() {
  // UNBLOCKED: host-faults.hip:[[@LINE+2]]:{{.*}} error: this copy uses memory{{.*}}[missing-sync]
  fill<<<1, 64, 0, apart>>>(device, 1);
  OK(hipMemcpy(plain, device, 4, hipMemcpyDeviceToHost));
}

// RUN: not %t copies %{check} COPIES
void copies() {
  // COPIES: host-faults.hip:[[@LINE+3]]:{{.*}} error: this copy {{.*}}[missing-sync]
  // COPIES: host-faults.hip:[[@LINE+4]]:{{.*}} note: the result reaches the host here
  fill<<<1, 64, 0, a>>>(device, 1);
  OK(hipMemcpyAsync(other, device, 256, hipMemcpyDeviceToDevice, b));
  OK(hipDeviceSynchronize());
  OK(hipMemcpy(plain, other, 4, hipMemcpyDeviceToHost));
}

// RUN: not %t early %{check} EARLY
void early() {
  // EARLY: host-faults.hip:[[@LINE+3]]:{{.*}} error: the host uses memory that a stream may still be using{{.*}}[missing-sync]
  // EARLY: note: the earlier kernel fill
  fill<<<1, 64>>>(shared, 1);
  plain[0] = shared[5];
  // EARLY: host-faults.hip:[[@LINE+4]]:{{.*}} error: the host writes memory
  // EARLY: host-faults.hip:[[@LINE+1]]:{{.*}} note: the earlier copy uses the memory here
  OK(hipMemcpyAsync(device, pinned, 256, hipMemcpyHostToDevice, a));
  plain[0] = *(volatile int *)pinned;
  *(volatile int *)pinned = 2;
}

// RUN: not %t branches %{check} BRANCHES
// BRANCHES: error: this kernel copy{{.*}}[missing-sync]
void captureBranches(bool isOrdered) {
  hipGraph_t graph;
  hipGraphExec_t ready;
  OK(hipStreamBeginCapture(a, hipStreamCaptureModeGlobal));
  if (isOrdered) fill<<<1, 64, 0, a>>>(device, 3);
  OK(hipEventRecord(event, a));
  if (!isOrdered) fill<<<1, 64, 0, a>>>(device, 3);
  OK(hipStreamWaitEvent(b, event));
  copy<<<1, 64, 0, b>>>(other, device);
  OK(hipEventRecord(event, b));
  OK(hipStreamWaitEvent(a, event));
  OK(hipStreamEndCapture(a, &graph));
  OK(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
  OK(hipGraphLaunch(ready, a));
}
void branches() { captureBranches(false); }

// RUN: env WAVELIFT_DEVICES=2 not %t peer %{check} PEER
// PEER: host-faults.hip:10:{{.*}} error: write of 4 bytes in the memory of device 0{{.*}}[peer-access]
void peer() {
  OK(hipSetDevice(1));
  fill<<<1, 64>>>(device, 1);
}

// A fault that is the program's own still reaches its handler.
// RUN: %t handled | grep handled
void handled() {
  signal(SIGSEGV, [](int) { puts("handled"), exit(0); });
  fill<<<1, 64>>>(shared, 1);
  shared[100] = 1;
  puts("still here");
  *(volatile int *)8 = 1;
}

void rightStreams() {
  // Disjoint bytes, equal values and atomics may overlap.
  everyOther<<<1, 32, 0, a>>>(device, 0);
  everyOther<<<1, 32, 0, apart>>>(device, 1);
  for (hipStream_t each : {a, b, apart}) count<<<1, 8, 0, each>>>(other), fill<<<1, 8, 0, each>>>(other + 8, 0);
  OK(hipDeviceSynchronize());
  // Events, the null stream and the host each order work.
  fill<<<1, 64, 0, a>>>(device, 1);
  OK(hipEventRecord(event, a));
  OK(hipStreamWaitEvent(apart, event));
  copy<<<1, 64, 0, apart>>>(other, device);
  while (hipStreamQuery(apart) == hipErrorNotReady) {}
  fill<<<1, 64, 0, b>>>(device, 2);
  copy<<<1, 64>>>(other, device);
  OK(hipMemcpyAsync(plain, other, 4, hipMemcpyDeviceToHost, a));
  EXPECT(plain[0] == 2);
  // The host may use other bytes of a page, and poll a flag.
  fill<<<1, 64, 0, a>>>(shared, 1);
  shared[64] = 0;
  publish<<<1, 1, 0, b>>>(pinned, pinned + 1);
  while (!*(volatile int *)pinned) {}
  EXPECT(pinned[1] == 5);
  OK(hipLaunchHostFunc(a, [](void *) { plain[0] = shared[0]; }, nullptr));
  OK(hipDeviceSynchronize());
  captureBranches(true);
  OK(hipDeviceSynchronize());
}

void rightDevices() {
  int devices, can, *second, value;
  OK(hipGetDeviceCount(&devices));
  OK(hipDeviceCanAccessPeer(&can, 1, 0));
  EXPECT(devices == 2 && can);
  for (int each : {0, 1}) {
    OK(hipSetDevice(each));
    OK(hipMemcpyToSymbol(variable, &each, sizeof each));
  }
  OK(hipMalloc(&second, 256));
  FAILS(hipEventRecord(event, nullptr), hipErrorInvalidHandle);
  OK(hipDeviceEnablePeerAccess(0, 0));
  FAILS(hipDeviceEnablePeerAccess(0, 0), hipErrorPeerAccessAlreadyEnabled);
  copy<<<1, 64>>>(second, device);
  OK(hipSetDevice(0));
  OK(hipMemcpyPeer(other, 0, second, 1, 256));
  OK(hipMemcpyFromSymbol(&value, variable, sizeof value));
  OK(hipMemcpy(plain, other, 4, hipMemcpyDeviceToHost));
  hipPointerAttribute_t where;
  OK(hipPointerGetAttributes(&where, second));
  EXPECT(value == 0 && plain[0] == 3 && where.device == 1);
}

void right() { rightStreams(), rightDevices(), puts("PASS"); }

int main(int, char **arguments) {
  for (int **each : {&device, &other}) {
    OK(hipMalloc(each, 256));
    OK(hipMemset(*each, 0, 256));
  }
  OK(hipHostMalloc(&pinned, 256));
  shared = managed<int>(128);
  *pinned = 0;
  OK(hipStreamCreate(&a));
  OK(hipStreamCreate(&b));
  OK(hipStreamCreateWithFlags(&apart, hipStreamNonBlocking));
  OK(hipEventCreate(&event));
  OK(hipDeviceSynchronize());
#define CASE(name) if (std::string(arguments[1]) == #name) name()
  CASE(touches); CASE(streams); CASE(unblocked); CASE(early); CASE(branches); CASE(peer);
  CASE(copies); CASE(handled); CASE(right);
}
