// The default streams by name. ROCm crashes on some questions about hipStreamLegacy, and on waiting
// for an event that was recorded there. HIP's functions are wrapped for the rest of the file.

#ifndef WAVELIFT_STREAMS_H
#define WAVELIFT_STREAMS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

// With per-thread default streams, this is another function than the one below.
static inline hipError_t waveliftEventRecord(hipEvent_t event, hipStream_t stream) {
  return hipEventRecord(event, stream);
}
#undef hipEventRecord

static inline hipError_t wavelift_hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return stream == hipStreamLegacy ? hipEventRecord(event, NULL)
                                   : waveliftEventRecord(event, stream);
}

static inline hipError_t wavelift_hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream,
                                                          unsigned flags) {
  return flags ? hipEventRecordWithFlags(event, stream, flags)
               : wavelift_hipEventRecord(event, stream);
}

static inline hipError_t wavelift_hipStreamGetFlags(hipStream_t stream, unsigned *flags) {
  if ((stream && stream != hipStreamLegacy) || !flags) return hipStreamGetFlags(stream, flags);
  *flags = hipStreamDefault;
  return hipSuccess;
}

static inline hipError_t wavelift_hipStreamGetPriority(hipStream_t stream, int *priority) {
  return hipStreamGetPriority(stream == hipStreamLegacy ? NULL : stream, priority);
}

static inline hipError_t wavelift_hipStreamGetDevice(hipStream_t stream, int *device) {
  return hipStreamGetDevice(stream == hipStreamLegacy ? NULL : stream, device);
}

#ifdef __cplusplus
extern "C++" {
static inline hipError_t wavelift_hipEventRecord(hipEvent_t event) {
  return wavelift_hipEventRecord(event, NULL);
}

static inline hipError_t wavelift_hipEventRecordWithFlags(hipEvent_t event,
                                                          hipStream_t stream = NULL) {
  return wavelift_hipEventRecord(event, stream);
}
}
#endif

#undef hipEventRecord
#define hipEventRecord wavelift_hipEventRecord
#undef hipEventRecordWithFlags
#define hipEventRecordWithFlags wavelift_hipEventRecordWithFlags
#undef hipStreamGetFlags
#define hipStreamGetFlags wavelift_hipStreamGetFlags
#undef hipStreamGetPriority
#define hipStreamGetPriority wavelift_hipStreamGetPriority
#undef hipStreamGetDevice
#define hipStreamGetDevice wavelift_hipStreamGetDevice

#endif
#endif
