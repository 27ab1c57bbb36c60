// The forms of cuBLAS's functions that hipBLAS lacks or refuses.

#ifndef WAVELIFT_BLAS_H
#define WAVELIFT_BLAS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP_PLATFORM_SPIRV__)
#include <hipblas/hipblas.h>

// The precision of a product, from the data type that named it before cuBLAS 11.
static inline hipblasComputeType_t waveliftComputeType(hipDataType type) {
  switch (type) {
  case HIP_R_16F:
    return HIPBLAS_COMPUTE_16F;
  case HIP_R_32I:
    return HIPBLAS_COMPUTE_32I;
  case HIP_R_64F:
  case HIP_C_64F:
    return HIPBLAS_COMPUTE_64F;
  default:
    return HIPBLAS_COMPUTE_32F;
  }
}

// hipBLAS refuses the types that allow less precision, or that forbid shortcuts. The plain ones
// are as exact as either asks. Its functions are wrapped for the rest of the file.
static inline hipblasComputeType_t waveliftPlainPrecision(hipblasComputeType_t type) {
  switch (type) {
  case HIPBLAS_COMPUTE_16F_PEDANTIC:
    return HIPBLAS_COMPUTE_16F;
  case HIPBLAS_COMPUTE_32F_PEDANTIC:
  case HIPBLAS_COMPUTE_32F_FAST_16F:
  case HIPBLAS_COMPUTE_32F_FAST_16BF:
  case HIPBLAS_COMPUTE_32F_FAST_TF32:
    return HIPBLAS_COMPUTE_32F;
  case HIPBLAS_COMPUTE_64F_PEDANTIC:
    return HIPBLAS_COMPUTE_64F;
  case HIPBLAS_COMPUTE_32I_PEDANTIC:
    return HIPBLAS_COMPUTE_32I;
  default:
    return type;
  }
}

#define WAVELIFT_GEMM_EX(suffix, Size)                                                             \
  static inline hipblasStatus_t wavelift_hipblasGemmEx##suffix(                                    \
      hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, Size m, Size n,      \
      Size k, const void *alpha, const void *a, hipDataType typeA, Size lda, const void *b,        \
      hipDataType typeB, Size ldb, const void *beta, void *c, hipDataType typeC, Size ldc,         \
      hipblasComputeType_t precision, hipblasGemmAlgo_t algorithm) {                               \
    return hipblasGemmEx##suffix(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb,   \
                                 beta, c, typeC, ldc, waveliftPlainPrecision(precision),           \
                                 algorithm);                                                       \
  }                                                                                                \
  static inline hipblasStatus_t wavelift_hipblasGemmBatchedEx##suffix(                             \
      hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, Size m, Size n,      \
      Size k, const void *alpha, const void *const a[], hipDataType typeA, Size lda,               \
      const void *const b[], hipDataType typeB, Size ldb, const void *beta, void *const c[],       \
      hipDataType typeC, Size ldc, Size count, hipblasComputeType_t precision,                     \
      hipblasGemmAlgo_t algorithm) {                                                               \
    return hipblasGemmBatchedEx##suffix(                                                           \
        handle, opA, opB, m, n, k, alpha, (const void **)a, typeA, lda, (const void **)b, typeB,   \
        ldb, beta, (void **)c, typeC, ldc, count, waveliftPlainPrecision(precision), algorithm);   \
  }                                                                                                \
  static inline hipblasStatus_t wavelift_hipblasGemmStridedBatchedEx##suffix(                      \
      hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, Size m, Size n,      \
      Size k, const void *alpha, const void *a, hipDataType typeA, Size lda,                       \
      hipblasStride strideA, const void *b, hipDataType typeB, Size ldb, hipblasStride strideB,    \
      const void *beta, void *c, hipDataType typeC, Size ldc, hipblasStride strideC, Size count,   \
      hipblasComputeType_t precision, hipblasGemmAlgo_t algorithm) {                               \
    return hipblasGemmStridedBatchedEx##suffix(                                                    \
        handle, opA, opB, m, n, k, alpha, a, typeA, lda, strideA, b, typeB, ldb, strideB, beta, c, \
        typeC, ldc, strideC, count, waveliftPlainPrecision(precision), algorithm);                 \
  }
WAVELIFT_GEMM_EX(, int)
WAVELIFT_GEMM_EX(_64, int64_t)
#undef WAVELIFT_GEMM_EX
#define hipblasGemmEx wavelift_hipblasGemmEx
#define hipblasGemmEx_64 wavelift_hipblasGemmEx_64
#define hipblasGemmBatchedEx wavelift_hipblasGemmBatchedEx
#define hipblasGemmBatchedEx_64 wavelift_hipblasGemmBatchedEx_64
#define hipblasGemmStridedBatchedEx wavelift_hipblasGemmStridedBatchedEx
#define hipblasGemmStridedBatchedEx_64 wavelift_hipblasGemmStridedBatchedEx_64

static inline hipblasStatus_t waveliftSgemmEx(hipblasHandle_t handle, hipblasOperation_t opA,
                                              hipblasOperation_t opB, int m, int n, int k,
                                              const float *alpha, const void *a, hipDataType typeA,
                                              int lda, const void *b, hipDataType typeB, int ldb,
                                              const float *beta, void *c, hipDataType typeC,
                                              int ldc) {
  return hipblasGemmEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c,
                       typeC, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);
}

// The release of cuBLAS whose interface the ported code uses.
static inline hipblasStatus_t waveliftBlasGetVersion(hipblasHandle_t handle, int *version) {
  (void)handle;
  *version = 120900;
  return HIPBLAS_STATUS_SUCCESS;
}

#ifdef __cplusplus
#include <hip/hip_fp16.h>

extern "C++" {

// The forms that take a data type for the precision. As templates, they yield to the ones above.
template <class = void>
static hipblasStatus_t
hipblasGemmEx(hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, int m, int n,
              int k, const void *alpha, const void *a, hipDataType typeA, int lda, const void *b,
              hipDataType typeB, int ldb, const void *beta, void *c, hipDataType typeC, int ldc,
              hipDataType precision, hipblasGemmAlgo_t algorithm) {
  return hipblasGemmEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c,
                       typeC, ldc, waveliftComputeType(precision), algorithm);
}

template <class = void>
static hipblasStatus_t
hipblasGemmBatchedEx(hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, int m,
                     int n, int k, const void *alpha, const void *const a[], hipDataType typeA,
                     int lda, const void *const b[], hipDataType typeB, int ldb, const void *beta,
                     void *const c[], hipDataType typeC, int ldc, int count, hipDataType precision,
                     hipblasGemmAlgo_t algorithm) {
  return hipblasGemmBatchedEx(handle, opA, opB, m, n, k, alpha, const_cast<const void **>(a), typeA,
                              lda, const_cast<const void **>(b), typeB, ldb, beta,
                              const_cast<void **>(c), typeC, ldc, count,
                              waveliftComputeType(precision), algorithm);
}

template <class = void>
static hipblasStatus_t
hipblasGemmStridedBatchedEx(hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB,
                            int m, int n, int k, const void *alpha, const void *a,
                            hipDataType typeA, int lda, hipblasStride strideA, const void *b,
                            hipDataType typeB, int ldb, hipblasStride strideB, const void *beta,
                            void *c, hipDataType typeC, int ldc, hipblasStride strideC, int count,
                            hipDataType precision, hipblasGemmAlgo_t algorithm) {
  return hipblasGemmStridedBatchedEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, strideA, b,
                                     typeB, ldb, strideB, beta, c, typeC, ldc, strideC, count,
                                     waveliftComputeType(precision), algorithm);
}

// hipBLAS takes half-precision numbers as their 16 bits, unless it is told otherwise.
#ifndef HIPBLAS_USE_HIP_HALF
#define WAVELIFT_HALF_GEMM(suffix, Size)                                                           \
  inline hipblasStatus_t hipblasHgemm##suffix(                                                     \
      hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, Size m, Size n,      \
      Size k, const __half *alpha, const __half *a, Size lda, const __half *b, Size ldb,           \
      const __half *beta, __half *c, Size ldc) {                                                   \
    typedef const hipblasHalf *In;                                                                 \
    return hipblasHgemm##suffix(handle, opA, opB, m, n, k, (In)alpha, (In)a, lda, (In)b, ldb,      \
                                (In)beta, (hipblasHalf *)c, ldc);                                  \
  }                                                                                                \
  inline hipblasStatus_t hipblasHgemmBatched##suffix(                                              \
      hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, Size m, Size n,      \
      Size k, const __half *alpha, const __half *const a[], Size lda, const __half *const b[],     \
      Size ldb, const __half *beta, __half *const c[], Size ldc, Size count) {                     \
    typedef const hipblasHalf *In;                                                                 \
    return hipblasHgemmBatched##suffix(handle, opA, opB, m, n, k, (In)alpha, (const In *)a, lda,   \
                                       (const In *)b, ldb, (In)beta, (hipblasHalf *const *)c, ldc, \
                                       count);                                                     \
  }                                                                                                \
  inline hipblasStatus_t hipblasHgemmStridedBatched##suffix(                                       \
      hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, Size m, Size n,      \
      Size k, const __half *alpha, const __half *a, Size lda, long long strideA, const __half *b,  \
      Size ldb, long long strideB, const __half *beta, __half *c, Size ldc, long long strideC,     \
      Size count) {                                                                                \
    typedef const hipblasHalf *In;                                                                 \
    return hipblasHgemmStridedBatched##suffix(handle, opA, opB, m, n, k, (In)alpha, (In)a, lda,    \
                                              strideA, (In)b, ldb, strideB, (In)beta,              \
                                              (hipblasHalf *)c, ldc, strideC, count);              \
  }
WAVELIFT_HALF_GEMM(, int)
WAVELIFT_HALF_GEMM(_64, int64_t)
#undef WAVELIFT_HALF_GEMM
#endif

} // extern "C++"
#endif

#endif
#endif
