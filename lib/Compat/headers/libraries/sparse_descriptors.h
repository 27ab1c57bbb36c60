// Gives four of hipSPARSE's descriptors types of their own, as cuSPARSE's have, so that functions
// can be overloaded on them. They are all `void *` in HIP. The names stand for the new types for
// the rest of the file.

#ifndef WAVELIFT_SPARSE_DESCRIPTORS_H
#define WAVELIFT_SPARSE_DESCRIPTORS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__) && defined(__cplusplus)
#include <hipsparse/hipsparse.h>

extern "C++" {
typedef struct waveliftMatDescr *wavelift_hipsparseMatDescr_t;
typedef struct waveliftSpVecDescr *wavelift_hipsparseSpVecDescr_t;
typedef struct waveliftDnVecDescr *wavelift_hipsparseDnVecDescr_t;
typedef struct waveliftDnMatDescr *wavelift_hipsparseDnMatDescr_t;

inline hipsparseStatus_t hipsparseCreateMatDescr(waveliftMatDescr **made) {
  return hipsparseCreateMatDescr((hipsparseMatDescr_t *)made);
}

inline hipsparseStatus_t hipsparseCreateSpVec(waveliftSpVecDescr **made, int64_t size,
                                              int64_t count, void *indices, void *values,
                                              hipsparseIndexType_t indexType,
                                              hipsparseIndexBase_t base, hipDataType type) {
  return hipsparseCreateSpVec((hipsparseSpVecDescr_t *)made, size, count, indices, values,
                              indexType, base, type);
}

inline hipsparseStatus_t hipsparseCreateDnVec(waveliftDnVecDescr **made, int64_t size, void *values,
                                              hipDataType type) {
  return hipsparseCreateDnVec((hipsparseDnVecDescr_t *)made, size, values, type);
}

inline hipsparseStatus_t hipsparseCreateDnMat(waveliftDnMatDescr **made, int64_t rows,
                                              int64_t columns, int64_t stride, void *values,
                                              hipDataType type, hipsparseOrder_t order) {
  return hipsparseCreateDnMat((hipsparseDnMatDescr_t *)made, rows, columns, stride, values, type,
                              order);
}
}

#define hipsparseMatDescr_t wavelift_hipsparseMatDescr_t
#define hipsparseSpVecDescr_t wavelift_hipsparseSpVecDescr_t
#define hipsparseDnVecDescr_t wavelift_hipsparseDnVecDescr_t
#define hipsparseDnMatDescr_t wavelift_hipsparseDnMatDescr_t

#endif
#endif
