// Like hipSPARSE, this needs no scratch space. It only counts the products.
#include <hipsparse/hipsparse.h>

#define OPERANDS                                                                                   \
  hipsparseHandle_t, hipsparseOperation_t, const void *, hipsparseConstSpMatDescr_t,               \
      hipsparseConstDnVecDescr_t, const void *, hipsparseDnVecDescr_t, hipDataType,                \
      hipsparseSpMVAlg_t

int products = 0;

hipsparseStatus_t hipsparseSpMV_bufferSize(OPERANDS, size_t *bytes) {
  *bytes = 0;
  return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMV(OPERANDS, void *) {
  ++products;
  return HIPSPARSE_STATUS_SUCCESS;
}
