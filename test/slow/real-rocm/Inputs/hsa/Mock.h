// A mock of libhsa-runtime64 with one make-believe GPU, on which ROCm's real
// HIP runtime starts and checks its arguments. Kernels do not run: every packet
// just completes. What the mock itself answers is no evidence about ROCm:
// counts, clocks and image limits.

#pragma once

#include <cstdlib>
#include <cstring>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <mutex>
#include <string>
#include <sys/mman.h>

constexpr hsa_status_t Ok = HSA_STATUS_SUCCESS;

enum Agent : uint64_t { Cpu = 1, Gpu };
// Each agent has three pools in a row.
enum Pool : uint64_t {
  HostFine = 10,
  Arguments,
  HostCoarse,
  Video,
  VideoFine,
  Shared
};

// The state is never destroyed, because the runtime calls in while the process
// exits.
inline std::recursive_mutex &Lock = *new std::recursive_mutex;

template <class T> hsa_status_t answer(void *To, T Value) {
  *static_cast<T *>(To) = Value;
  return Ok;
}

inline void *reserve(size_t Bytes) {
  return mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/// Tells whoever waits on the signal that the work is done.
void complete(hsa_signal_t Signal);
