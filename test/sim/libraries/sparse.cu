// The generic sparse interface, and conversions and preconditioners.
// REQUIRES: rocm
// RUN: %recorded
#include "Inputs/arrays.h"
#include <cusparse.h>

constexpr int n = 4, count = 10;
constexpr auto Same = CUSPARSE_OPERATION_NON_TRANSPOSE, Turned = CUSPARSE_OPERATION_TRANSPOSE;
constexpr auto Int = CUSPARSE_INDEX_32I;
constexpr auto Zero = CUSPARSE_INDEX_BASE_ZERO;
using Ints = std::vector<int>;
cusparseHandle_t sparse;

// A square matrix with a symmetric pattern, and dense operands.
template <class T> struct Operands {
  Operands(cudaDataType type) : type(type) {
    OK(cusparseCreateCsr(&csr, n, n, count, offsets.data, columns.data, values.data, Int, Int, Zero, type));
    OK(cusparseCreateCsc(&csc, n, n, count, offsets.data, columns.data, values.data, Int, Int, Zero, type));
    OK(cusparseCreateCoo(&coo, n, n, count, rows.data, columns.data, values.data, Int, Zero, type));
    OK(cusparseCreateDnVec(&x, n, in.data, type));
    OK(cusparseCreateDnVec(&y, n, out.data, type));
    OK(cusparseCreateDnMat(&b, n, n, 5, in.data, type, CUSPARSE_ORDER_COL));
    OK(cusparseCreateDnMat(&c, n, n, 6, out.data, type, CUSPARSE_ORDER_COL));
    OK(cusparseCreateDnMat(&byRows, n, n, 5, in.data, type, CUSPARSE_ORDER_ROW));
    OK(cusparseCreateSpVec(&few, n, 2, columns.data + 8, values.data, Int, Zero, type));
  }

  cudaDataType type;
  Array<int> offsets{Ints{0, 2, 5, 8, 10}}, rows{Ints{0, 0, 1, 1, 1, 2, 2, 2, 3, 3}},
      columns{Ints{0, 1, 0, 1, 2, 1, 2, 3, 2, 3}};
  Array<T> values{count, 1, 3}, in{24, 2}, out{24, 3};
  Array<char> first{std::vector<char>(1 << 20)}, second{std::vector<char>(1 << 20)};
  T alpha = number<T>(1.5, -0.5), beta = number<T>(-0.75, 0.25), none = number<T>(0);
  cusparseSpMatDescr_t csr, csc, coo;
  cusparseDnVecDescr_t x, y;
  cusparseDnMatDescr_t b, c, byRows;
  cusparseSpVecDescr_t few;
  size_t bytes;
};

template <class T> void products(cudaDataType type) {
  Operands<T> o(type);
  const cusparseSpMatDescr_t formats[] = {o.csr, o.csc, o.coo};
  for (cusparseSpMatDescr_t a : formats)
    for (cusparseOperation_t op : {Same, Turned}) {
      OK(cusparseSpMV(sparse, op, &o.alpha, a, o.x, &o.beta, o.y, type, CUSPARSE_SPMV_ALG_DEFAULT, o.first.data));
      o.out.show("SpMV");
      OK(cusparseSpMM(sparse, op, Same, &o.alpha, a, o.b, &o.beta, o.c, type, CUSPARSE_SPMM_ALG_DEFAULT, o.first.data));
      o.out.show("SpMM");
    }
  OK(cusparseSDDMM(sparse, Same, Turned, &o.alpha, o.b, o.byRows, &o.beta, o.csr, type, CUSPARSE_SDDMM_ALG_DEFAULT,
                   o.first.data));
  o.values.show("SDDMM");
  OK(cusparseAxpby(sparse, &o.alpha, o.few, &o.beta, o.y));
  OK(cusparseGather(sparse, o.y, o.few));
  OK(cusparseScatter(sparse, o.few, o.x));
  o.in.show("Scatter");
}

template <class T> void sparseProduct(cudaDataType type) {
  Operands<T> o(type);
  Array<int> offsets{Ints(n + 1)};
  cusparseSpMatDescr_t c;
  cusparseSpGEMMDescr_t plan;
  OK(cusparseCreateCsr(&c, n, n, 0, offsets.data, nullptr, nullptr, Int, Int, Zero, type));
  OK(cusparseSpGEMM_createDescr(&plan));
  void *const firsts[] = {nullptr, o.first.data}, *const seconds[] = {nullptr, o.second.data};
  for (void *buffer : firsts)
    OK(cusparseSpGEMM_workEstimation(sparse, Same, Same, &o.alpha, o.csr, o.csr, &o.none, c, type,
                                     CUSPARSE_SPGEMM_DEFAULT, plan, &o.bytes, buffer));
  for (void *buffer : seconds)
    OK(cusparseSpGEMM_compute(sparse, Same, Same, &o.alpha, o.csr, o.csr, &o.none, c, type, CUSPARSE_SPGEMM_DEFAULT,
                              plan, &o.bytes, buffer));
  int64_t side, entries;
  OK(cusparseSpMatGetSize(c, &side, &side, &entries));
  Array<int> columns{Ints(entries)};
  Array<T> values(entries, 1);
  OK(cusparseCsrSetPointers(c, offsets.data, columns.data, values.data));
  OK(cusparseSpGEMM_copy(sparse, Same, Same, &o.alpha, o.csr, o.csr, &o.none, c, type, CUSPARSE_SPGEMM_DEFAULT, plan));
  offsets.show("SpGEMM"), columns.show("SpGEMM"), values.show("SpGEMM");
}

template <class T>
void triangular(cudaDataType type, cusparseFillMode_t half, cusparseDiagType_t unit, cusparseOperation_t op) {
  Operands<T> o(type);
  OK(cusparseSpMatSetAttribute(o.csr, CUSPARSE_SPMAT_FILL_MODE, &half, sizeof half));
  OK(cusparseSpMatSetAttribute(o.csr, CUSPARSE_SPMAT_DIAG_TYPE, &unit, sizeof unit));
  cusparseSpSVDescr_t plan;
  OK(cusparseSpSV_createDescr(&plan));
  OK(cusparseSpSV_bufferSize(sparse, op, &o.alpha, o.csr, o.x, o.y, type, CUSPARSE_SPSV_ALG_DEFAULT, plan, &o.bytes));
  OK(cusparseSpSV_analysis(sparse, op, &o.alpha, o.csr, o.x, o.y, type, CUSPARSE_SPSV_ALG_DEFAULT, plan, o.first.data));
  OK(cusparseSpSV_solve(sparse, op, &o.alpha, o.csr, o.x, o.y, type, CUSPARSE_SPSV_ALG_DEFAULT, plan));
  o.out.show("SpSV");
}

template <class T> void conversions(cudaDataType type) {
  Operands<T> o(type);
  Array<int> offsets{Ints(n + 1)}, indices{Ints(count)};
  Array<T> values(count, 7);
  OK(cusparseCsr2cscEx2(sparse, n, n, count, o.values.data, o.offsets, o.columns, values.data, offsets, indices, type,
                        CUSPARSE_ACTION_NUMERIC, Zero, CUSPARSE_CSR2CSC_ALG1, o.first.data));
  offsets.show("csr2csc"), indices.show("csr2csc"), values.show("csr2csc");
  OK(cusparseSparseToDense(sparse, o.csc, o.c, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, o.first.data));
  o.out.show("toDense");
  cusparseSpMatDescr_t again;
  OK(cusparseCreateCsr(&again, n, n, 0, offsets.data, nullptr, nullptr, Int, Int, CUSPARSE_INDEX_BASE_ONE, type));
  OK(cusparseDenseToSparse_analysis(sparse, o.c, again, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, o.first.data));
  OK(cusparseCsrSetPointers(again, offsets.data, indices.data, values.data));
  OK(cusparseDenseToSparse_convert(sparse, o.c, again, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, o.first.data));
  offsets.show("toSparse"), indices.show("toSparse"), values.show("toSparse");
}

void arrays() {
  Operands<double> o(CUDA_R_64F);
  Array<int> order{Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, mixed{Ints{1, 0, 2, 0, 1, 3, 2, 1, 3, 2}}, offsets{Ints(n + 1)};
  cusparseMatDescr_t plain;
  OK(cusparseCreateMatDescr(&plain));
  OK(cusparseXcsrsort(sparse, n, n, count, plain, o.offsets, mixed, order, o.first.data));
  mixed.show("csrsort"), order.show("csrsort");
  OK(cusparseXcsr2coo(sparse, o.offsets, count, n, mixed, Zero));
  OK(cusparseXcoo2csr(sparse, mixed, count, n, offsets, Zero));
  mixed.show("csr2coo"), offsets.show("coo2csr");
  OK(cusparseDgtsv2(sparse, n, 2, Array<double>({0, 1, 2, 1}), Array<double>({5, 6, 7, 8}), Array<double>({1, 3, 1, 0}),
                    o.out, 6, o.first.data));
  o.out.show("gtsv");

  csrilu02Info_t lu;
  csric02Info_t roots;
  const auto policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
  int pivot = 9;
  Array<double> positive({4, 1, 1, 5, 2, 2, 6, 1, 1, 3});
  OK(cusparseCreateCsrilu02Info(&lu));
  OK(cusparseDcsrilu02_analysis(sparse, n, count, plain, o.values, o.offsets, o.columns, lu, policy, o.first.data));
  OK(cusparseDcsrilu02(sparse, n, count, plain, o.values, o.offsets, o.columns, lu, policy, o.first.data));
  OK(cusparseXcsrilu02_zeroPivot(sparse, lu, &pivot));
  OK(pivot + 1);
  o.values.show("ilu");
  OK(cusparseCreateCsric02Info(&roots));
  OK(cusparseDcsric02_analysis(sparse, n, count, plain, positive, o.offsets, o.columns, roots, policy, o.second.data));
  OK(cusparseDcsric02(sparse, n, count, plain, positive, o.offsets, o.columns, roots, policy, o.second.data));
  positive.show("ic");
}

template <class T> void generic(cudaDataType type) {
  products<T>(type);
  sparseProduct<T>(type);
  conversions<T>(type);
  for (cusparseOperation_t op : {Same, Turned}) {
    triangular<T>(type, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, op);
    triangular<T>(type, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, op);
  }
}

int main() {
  OK(cusparseCreate(&sparse));
  generic<float>(CUDA_R_32F);
  generic<cuDoubleComplex>(CUDA_C_64F);
  arrays();
}
