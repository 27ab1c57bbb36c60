// RUN: %fixture
// One deleter serves several kinds of descriptor, which are all `void *` in HIP.
#include "check.h"
#include <cusparse.h>
#include <memory>
// CHECK: #include "wavelift/sparse_descriptors.h"

int released;
struct Release {
  void operator()(cusparseMatDescr_t each) const { released += 1 + cusparseDestroyMatDescr(each); }
  void operator()(cusparseDnVecDescr_t each) const { released += 10 + cusparseDestroyDnVec(each); }
  void operator()(cusparseDnMatDescr_t each) const { released += 100 + cusparseDestroyDnMat(each); }
};
template <class T> void own(T each) { std::shared_ptr<typename std::remove_pointer<T>::type>(each, Release()); }

int main() {
  float *values;
  cudaMalloc(&values, 4 * sizeof *values);
  cusparseMatDescr_t plain;
  cusparseDnVecDescr_t vector;
  cusparseDnMatDescr_t matrix;
  cusparseCreateMatDescr(&plain);
  cusparseCreateDnVec(&vector, 4, values, CUDA_R_32F);
  cusparseCreateDnMat(&matrix, 2, 2, 2, values, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  own(plain), own(vector), own(matrix);
  puts(released == 111 ? "PASS" : "FAIL");
}
