// A macro that stands for several arguments does not hide the form of a call.
// RUN: %fixture --compile-only
// CHECK: wavelift/blas.h
#include <cublas_v2.h>

#define OPERANDS CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, p, p, 1, p, 1, p, p, 1
void multiply(cublasHandle_t handle, __half *p) { cublasHgemm(handle, OPERANDS); }
