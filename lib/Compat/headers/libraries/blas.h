// The forms of cuBLAS's functions that hipBLAS lacks.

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

inline hipblasStatus_t hipblasGemmEx(hipblasHandle_t handle, hipblasOperation_t opA,
                                     hipblasOperation_t opB, int m, int n, int k, const void *alpha,
                                     const void *a, hipDataType typeA, int lda, const void *b,
                                     hipDataType typeB, int ldb, const void *beta, void *c,
                                     hipDataType typeC, int ldc, hipDataType precision,
                                     hipblasGemmAlgo_t algorithm) {
  return hipblasGemmEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c,
                       typeC, ldc, waveliftComputeType(precision), algorithm);
}

inline hipblasStatus_t hipblasGemmBatchedEx(hipblasHandle_t handle, hipblasOperation_t opA,
                                            hipblasOperation_t opB, int m, int n, int k,
                                            const void *alpha, const void *const a[],
                                            hipDataType typeA, int lda, const void *const b[],
                                            hipDataType typeB, int ldb, const void *beta,
                                            void *const c[], hipDataType typeC, int ldc, int count,
                                            hipDataType precision, hipblasGemmAlgo_t algorithm) {
  return hipblasGemmBatchedEx(handle, opA, opB, m, n, k, alpha, const_cast<const void **>(a), typeA,
                              lda, const_cast<const void **>(b), typeB, ldb, beta,
                              const_cast<void **>(c), typeC, ldc, count,
                              waveliftComputeType(precision), algorithm);
}

// hipBLAS's own form takes no constant arrays. As a template, this one yields to it.
template <class = void>
hipblasStatus_t
hipblasGemmBatchedEx(hipblasHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, int m,
                     int n, int k, const void *alpha, const void *const a[], hipDataType typeA,
                     int lda, const void *const b[], hipDataType typeB, int ldb, const void *beta,
                     void *const c[], hipDataType typeC, int ldc, int count,
                     hipblasComputeType_t precision, hipblasGemmAlgo_t algorithm) {
  return hipblasGemmBatchedEx(handle, opA, opB, m, n, k, alpha, const_cast<const void **>(a), typeA,
                              lda, const_cast<const void **>(b), typeB, ldb, beta,
                              const_cast<void **>(c), typeC, ldc, count, precision, algorithm);
}

inline hipblasStatus_t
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
