// The functions of cuSPARSE that give a scratch size as an int, where hipSPARSE's give a size_t.

#ifndef WAVELIFT_SPARSE_H
#define WAVELIFT_SPARSE_H

#if defined(__cplusplus) &&                                                                        \
    (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__))
#include <hipsparse/hipsparse.h>
#include <limits.h>

namespace wavelift {
inline hipsparseStatus_t narrowSize(hipsparseStatus_t status, const size_t *wide, int *bytes) {
  if (*wide > INT_MAX) return HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES;
  *bytes = int(*wide);
  return status;
}
} // namespace wavelift

#define WAVELIFT_SIZE_QUERIES(letter, Value)                                                       \
  inline hipsparseStatus_t hipsparse##letter##csr2gebsr_bufferSize(                                \
      hipsparseHandle_t handle, hipsparseDirection_t order, int m, int n,                          \
      hipsparseMatDescr_t matrix, const Value *values, const int *rows, const int *columns,        \
      int blockHeight, int blockWidth, int *bytes) {                                               \
    size_t wide = 0;                                                                               \
    return wavelift::narrowSize(                                                                   \
        hipsparse##letter##csr2gebsr_bufferSize(handle, order, m, n, matrix, values, rows,         \
                                                columns, blockHeight, blockWidth, &wide),          \
        &wide, bytes);                                                                             \
  }                                                                                                \
  inline hipsparseStatus_t hipsparse##letter##gebsr2gebsc_bufferSize(                              \
      hipsparseHandle_t handle, int m, int n, int blocks, const Value *values, const int *rows,    \
      const int *columns, int blockHeight, int blockWidth, int *bytes) {                           \
    size_t wide = 0;                                                                               \
    return wavelift::narrowSize(                                                                   \
        hipsparse##letter##gebsr2gebsc_bufferSize(handle, m, n, blocks, values, rows, columns,     \
                                                  blockHeight, blockWidth, &wide),                 \
        &wide, bytes);                                                                             \
  }
WAVELIFT_SIZE_QUERIES(S, float)
WAVELIFT_SIZE_QUERIES(D, double)
WAVELIFT_SIZE_QUERIES(C, hipComplex)
WAVELIFT_SIZE_QUERIES(Z, hipDoubleComplex)
#undef WAVELIFT_SIZE_QUERIES

#endif
#endif
