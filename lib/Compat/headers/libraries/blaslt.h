// The attributes of cuBLASLt that hipBLASLt lacks, and can do without. hipBLASLt would refuse
// them, so its two setters are wrapped for the rest of the file.

#ifndef WAVELIFT_BLASLT_H
#define WAVELIFT_BLASLT_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#ifdef __cplusplus
#include <hipblaslt/hipblaslt.h>
#include <string.h>

// The values lie in gaps of hipBLASLt's enumerations. The hints only tune cuBLASLt's choice.
#define WAVELIFT_MATMUL_DESC_SCALE_TYPE ((hipblasLtMatmulDescAttributes_t)127)
#define WAVELIFT_MATMUL_DESC_FAST_ACCUM ((hipblasLtMatmulDescAttributes_t)126)
#define WAVELIFT_MATMUL_DESC_SM_COUNT_TARGET ((hipblasLtMatmulDescAttributes_t)125)
#define WAVELIFT_MATMUL_PREF_HINT ((hipblasLtMatmulPreferenceAttributes_t)3)

// hipBLASLt fixes the type of alpha and beta when the descriptor is created, and float is the only
// type that can be confirmed afterwards.
inline hipblasStatus_t waveliftLtSetDescAttribute(hipblasLtMatmulDesc_t description,
                                                  hipblasLtMatmulDescAttributes_t attribute,
                                                  const void *value, size_t bytes) {
  if (attribute == WAVELIFT_MATMUL_DESC_FAST_ACCUM ||
      attribute == WAVELIFT_MATMUL_DESC_SM_COUNT_TARGET)
    return HIPBLAS_STATUS_SUCCESS;
  if (attribute != WAVELIFT_MATMUL_DESC_SCALE_TYPE)
    return hipblasLtMatmulDescSetAttribute(description, attribute, value, bytes);
  int32_t type;
  if (!value || bytes != sizeof type) return HIPBLAS_STATUS_INVALID_VALUE;
  memcpy(&type, value, sizeof type);
  return type == HIP_R_32F ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED;
}

inline hipblasStatus_t waveliftLtSetPreference(hipblasLtMatmulPreference_t preference,
                                               hipblasLtMatmulPreferenceAttributes_t attribute,
                                               const void *value, size_t bytes) {
  if (attribute == WAVELIFT_MATMUL_PREF_HINT) return HIPBLAS_STATUS_SUCCESS;
  return hipblasLtMatmulPreferenceSetAttribute(preference, attribute, value, bytes);
}

// cuBLAS's handle may be cast to cuBLASLt's, and ROCm's two are unrelated. This gives one that is
// kept for the thread and its current device.
inline hipblasLtHandle_t waveliftLtHandle(const void *) {
  static thread_local hipblasLtHandle_t handles[256];
  int device = 0;
  if (hipGetDevice(&device) != hipSuccess || device >= 256) return nullptr;
  if (!handles[device]) hipblasLtCreate(&handles[device]);
  return handles[device];
}

#define hipblasLtMatmulDescSetAttribute waveliftLtSetDescAttribute
#define hipblasLtMatmulPreferenceSetAttribute waveliftLtSetPreference

#endif

#else
#define waveliftLtHandle(handle) (handle)
#endif
#endif
