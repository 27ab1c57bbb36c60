// cuBLASLt's product, with its layouts and epilogues.
// REQUIRES: rocm
// RUN: %recorded
#include "Inputs/arrays.h"
#include <cublasLt.h>

constexpr int m = 16, n = 8, k = 8;
cublasLtHandle_t lt;

template <class T> void set(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t name, T value) {
  OK(cublasLtMatmulDescSetAttribute(product, name, &value, sizeof value));
}

cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, bool byRows, int count) {
  cublasLtMatrixLayout_t made;
  const cublasLtOrder_t order = byRows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
  const int64_t stride = rows * columns;
  OK(cublasLtMatrixLayoutCreate(&made, type, rows, columns, byRows ? columns : rows));
  OK(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  OK(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
  OK(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride));
  return made;
}

template <class T>
void multiply(cudaDataType type, cublasLtEpilogue_t epilogue, bool turnsA, bool byRows = false, int count = 1) {
  Array<T> a(2 * m * k, 1), b(2 * k * n, 2), c(2 * m * n, 3), d(2 * m * n, 4), bias(m, 5), side(m * n, 6);
  Array<char> workspace(std::vector<char>(1 << 20));
  cublasLtMatmulDesc_t product;
  OK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  set(product, CUBLASLT_MATMUL_DESC_TRANSA, turnsA ? CUBLAS_OP_T : CUBLAS_OP_N);
  set(product, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  const bool isGradient = epilogue == CUBLASLT_EPILOGUE_DGELU;
  if (epilogue != CUBLASLT_EPILOGUE_DEFAULT && !isGradient) set(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
  if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS || isGradient) {
    set(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, side.data);
    set(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(m));
  }
  const auto ofA = layout(type, turnsA ? k : m, turnsA ? m : k, byRows, count), ofB = layout(type, k, n, byRows, count);
  const auto ofC = layout(type, m, n, byRows, count);
  cublasLtMatmulPreference_t wishes;
  cublasLtMatmulHeuristicResult_t best;
  int found = 0;
  OK(cublasLtMatmulPreferenceCreate(&wishes));
  OK(cublasLtMatmulPreferenceSetAttribute(wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace.count,
                                          sizeof(size_t)));
  OK(cublasLtMatmulAlgoGetHeuristic(lt, product, ofA, ofB, ofC, ofC, wishes, 1, &best, &found));
  OK(!found);
  const float alpha = 1.5, beta = 0.5;
  OK(cublasLtMatmul(lt, product, &alpha, a.data, ofA, b.data, ofB, &beta, c.data, ofC, d.data, ofC, &best.algo,
                    workspace.data, workspace.count, 0));
  d.show("product"), bias.show("bias"), side.show("side");
}

int main() {
  OK(cublasLtCreate(&lt));
  multiply<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, true, true, 2);
  multiply<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_RELU_BIAS, false);
  for (cublasLtEpilogue_t epilogue : {CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
                                      CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_BGRADA})
    multiply<__half>(CUDA_R_16F, epilogue, false);
  multiply<__nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_BIAS, true);
}
