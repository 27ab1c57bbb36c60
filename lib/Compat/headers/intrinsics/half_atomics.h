// atomicAdd for half, bfloat16 and their pairs. HIP has only unsafeAtomicAdd,
// which does nothing on fine-grained memory.

#ifndef WAVELIFT_HALF_ATOMICS_H
#define WAVELIFT_HALF_ATOMICS_H

#include "atomics.h"

#if defined(__HIP__)

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define WAVELIFT_HALF_ADD(T, add)                                                                  \
  WAVELIFT_FALLBACK T atomicAdd(T *address, T value) {                                             \
    return wavelift::detail::atomic_update<__HIP_MEMORY_SCOPE_AGENT>(                              \
        address, [=](T old) { return add(old, value); });                                          \
  }
WAVELIFT_HALF_ADD(__half, __hadd_rn)
WAVELIFT_HALF_ADD(__half2, __hadd2_rn)
WAVELIFT_HALF_ADD(__hip_bfloat16, __hadd_rn)
WAVELIFT_HALF_ADD(__hip_bfloat162, __hadd2_rn)
#undef WAVELIFT_HALF_ADD

#endif
#endif
