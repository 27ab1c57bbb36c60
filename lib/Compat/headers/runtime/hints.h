// Hints on priority, caching and profiling, which ROCm refuses. HIP's functions are wrapped for
// the rest of the file, and leave them out.

#ifndef WAVELIFT_HINTS_H
#define WAVELIFT_HINTS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include <hip/hip_runtime_api.h>

// The one attribute that is no hint, if the launch has it set.
static inline hipLaunchAttribute *waveliftCooperation(hipLaunchAttribute *attributes,
                                                      unsigned *count) {
  while (attributes && *count != 0) {
    hipLaunchAttribute *last = attributes + --*count;
    if (last->id == hipLaunchAttributeCooperative && last->val.cooperative) {
      *count = 1;
      return last;
    }
  }
  return NULL;
}

static inline hipError_t wavelift_hipLaunchKernelExC(const hipLaunchConfig_t *config,
                                                     const void *kernel, void **arguments) {
  hipLaunchConfig_t plain;
  if (!config) return hipLaunchKernelExC(config, kernel, arguments);
  plain = *config;
  plain.attrs = waveliftCooperation(plain.attrs, &plain.numAttrs);
  return hipLaunchKernelExC(&plain, kernel, arguments);
}

static inline hipError_t wavelift_hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *config,
                                                       hipFunction_t kernel, void **arguments,
                                                       void **extra) {
  HIP_LAUNCH_CONFIG plain;
  if (!config) return hipDrvLaunchKernelEx(config, kernel, arguments, extra);
  plain = *config;
  plain.attrs = waveliftCooperation(plain.attrs, &plain.numAttrs);
  return hipDrvLaunchKernelEx(&plain, kernel, arguments, extra);
}

#ifdef __cplusplus
extern "C++" template <class... Parameters, class... Arguments>
hipError_t wavelift_hipLaunchKernelEx(const hipLaunchConfig_t *config,
                                      void (*kernel)(Parameters...), Arguments &&...arguments) {
  hipLaunchConfig_t plain = *config;
  plain.attrs = waveliftCooperation(plain.attrs, &plain.numAttrs);
  return hipLaunchKernelEx(&plain, kernel, static_cast<Arguments &&>(arguments)...);
}
#define hipLaunchKernelEx wavelift_hipLaunchKernelEx
#endif

#if HIP_VERSION >= 70100000
static inline hipError_t wavelift_hipStreamSetAttribute(hipStream_t stream,
                                                        hipStreamAttrID attribute,
                                                        const hipStreamAttrValue *value) {
  return attribute == hipLaunchAttributeSynchronizationPolicy || !value
             ? hipStreamSetAttribute(stream, attribute, value)
             : hipSuccess;
}
#define hipStreamSetAttribute wavelift_hipStreamSetAttribute
#endif

static inline hipError_t wavelift_hipProfilerToggle(void) { return hipSuccess; }
#define hipProfilerStart wavelift_hipProfilerToggle
#define hipProfilerStop wavelift_hipProfilerToggle

// ROCm takes this flag only by itself.
#define hipGraphInstantiateFlagUseNodePriority ((hipGraphInstantiateFlags)0)
#define hipLaunchKernelExC wavelift_hipLaunchKernelExC
#define hipDrvLaunchKernelEx wavelift_hipDrvLaunchKernelEx

#endif
#endif
