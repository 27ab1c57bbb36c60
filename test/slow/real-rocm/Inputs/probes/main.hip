// Prints what the runtime answers to ordinary and borderline calls, a line for each probe.
// Each probe has a process of its own, because some crash ROCm.

#include <cstdio>
#include <functional>
#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

struct Probe {
  const char *name;
  void (*run)();
};
static std::vector<Probe> probes;

#define JOIN(a, b) a##b
#define NUMBERED(name, line) JOIN(name, line)
#define UNIQUE(name) NUMBERED(name, __LINE__)
#define PROBE(name)                                                                                \
  static void UNIQUE(probe)();                                                                     \
  static const Probe &UNIQUE(added) = probes.emplace_back(Probe{name, UNIQUE(probe)});             \
  static void UNIQUE(probe)()

static void status(hipError_t error) { printf(" %s", hipGetErrorName(error)); }
static void value(long long number) { printf(" %lld", number); }
static void lastError() { status(hipGetLastError()); }

__global__ void idle() {}
__device__ int variable[16];
__managed__ int managedVariable[16];
static char pageable[1 << 22], otherPageable[1 << 22];

static char *deviceBytes(size_t count = 1 << 22) {
  char *memory;
  hipMalloc(&memory, count);
  return memory;
}

static char *pinnedBytes() {
  char *memory;
  hipHostMalloc(&memory, 1 << 22);
  return memory;
}

static char *managedBytes() {
  char *memory;
  hipMallocManaged(&memory, 1 << 20);
  return memory;
}

static hipStream_t newStream(unsigned flags = 0) {
  hipStream_t stream;
  hipStreamCreateWithFlags(&stream, flags);
  return stream;
}

static hipEvent_t newEvent() {
  hipEvent_t event;
  hipEventCreate(&event);
  return event;
}

namespace launches {
#include "launches.inc"
}
namespace properties {
#include "device.inc"
}
namespace memory {
#include "memory.inc"
}
namespace textures {
#include "textures.inc"
}
namespace streams {
#include "streams.inc"
}
namespace captures {
#include "captures.inc"
}

int main() {
  setbuf(stdout, nullptr);
  for (const Probe &probe : probes) {
    printf("%s:", probe.name);
    if (!fork()) {
      alarm(60);
      probe.run();
      _exit(0);
    }
    int outcome;
    wait(&outcome);
    puts(outcome ? " stopped" : "");
  }
}
