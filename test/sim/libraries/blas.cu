// BLAS at all levels and in all precisions.
// REQUIRES: rocm
// RUN: %recorded
#include "Inputs/arrays.h"
#include <cublas_v2.h>

constexpr int m = 5, n = 4, k = 3, ld = 7;
cublasHandle_t blas;

// Each matrix has room for a batch of two.
template <class T> struct Operands {
  Array<T> a{128, 1, ld + 1}, b{128, 2}, c{128, 3}, x{16, 4}, y{16, 5};
  T alpha = number<T>(1.5, -0.5), beta = number<T>(-0.75, 0.25);
  Real<T> factor = 0.5;
};

template <class T> Array<T *> members(const Array<T> &all) { return std::vector<T *>{all.data + 64, all.data}; }

template <class T, class Call> void inBothModes(const char *name, Call call) {
  T onHost;
  OK(call(&onHost));
  Array<T> results(std::vector<T>{onHost, T()});
  OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  OK(call(results.data + 1));
  OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
  results.show(name);
}

void vectors() {
  all(
      cublasSaxpy, cublasDaxpy, cublasCaxpy, cublasZaxpy, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, &o.alpha, o.x, 2, o.y, -1));
        o.y.show("axpy");
      });
  all(
      cublasScopy, cublasDcopy, cublasCcopy, cublasZcopy, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, o.x, -2, o.y, 3));
        o.y.show("copy");
      });
  all(
      cublasSswap, cublasDswap, cublasCswap, cublasZswap, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, o.x, 1, o.y, 2));
        o.x.show("swap");
        o.y.show("swap");
      });
  all(
      cublasSscal, cublasDscal, cublasCscal, cublasZscal, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, &o.alpha, o.x, 2));
        o.x.show("scal");
      });
  complexes(
      cublasCsscal, cublasZdscal, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, &o.factor, o.x, 1));
        o.x.show("sscal");
      });
  all(
      cublasSrot, cublasDrot, cublasCrot, cublasZrot, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, o.x, 1, o.y, 2, &o.factor, &o.beta));
        o.x.show("rot");
        o.y.show("rot");
      });
  all(
      cublasSaxpy_64, cublasDaxpy_64, cublasCaxpy_64, cublasZaxpy_64, TEST {
        Operands<TYPE> o;
        OK(f(blas, n, &o.alpha, o.x, 1, o.y, 1));
        o.y.show("axpy_64");
      });
  all(
      cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax, TEST {
        Operands<TYPE> o;
        inBothModes<int>("Isamax", [&](auto *result) { return f(blas, n, o.x, 2, result); });
      });
  all(
      cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin, TEST {
        Operands<TYPE> o;
        inBothModes<int>("Isamin", [&](auto *result) { return f(blas, n, o.x, 1, result); });
      });
  all(
      cublasSasum, cublasDasum, cublasScasum, cublasDzasum, TEST {
        Operands<TYPE> o;
        inBothModes<Real<TYPE>>("Sasum", [&](auto *result) { return f(blas, n, o.x, 2, result); });
      });
  all(
      cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2, TEST {
        Operands<TYPE> o;
        inBothModes<Real<TYPE>>("Snrm2", [&](auto *result) { return f(blas, n, o.x, 3, result); });
      });
  all(
      cublasSdot, cublasDdot, cublasCdotu, cublasZdotu, TEST {
        Operands<TYPE> o;
        inBothModes<TYPE>("Sdot", [&](auto *result) { return f(blas, n, o.x, 2, o.y, -1, result); });
      });
  complexes(
      cublasCdotc, cublasZdotc, TEST {
        Operands<TYPE> o;
        inBothModes<TYPE>("Cdotc", [&](auto *result) { return f(blas, n, o.x, 1, o.y, 1, result); });
      });
  reals(
      cublasSrotg, cublasDrotg, TEST {
        TYPE v[4] = {3, -4};
        OK(f(blas, v, v + 1, v + 2, v + 3));
        Array<TYPE>({v[0], v[1], v[2], v[3]}).show("rotg");
      });
  reals(
      cublasSrotm, cublasDrotm, TEST {
        for (TYPE flag : {-2, -1, 0, 1}) {
          Operands<TYPE> o;
          const TYPE h[] = {flag, 2, 3, 4, 5};
          OK(f(blas, n, o.x, 1, o.y, 1, h));
          o.x.show("rotm"), o.y.show("rotm");
        }
      });
  all(
      cublasSger, cublasDger, cublasCgeru, cublasZgeru, TEST {
        Operands<TYPE> o;
        OK(f(blas, m, n, &o.alpha, o.x, 1, o.y, -2, o.c, ld));
        o.c.show("ger");
      });
  complexes(
      cublasCgerc, cublasZgerc, TEST {
        Operands<TYPE> o;
        OK(f(blas, m, n, &o.alpha, o.x, 1, o.y, 1, o.c, ld));
        o.c.show("gerc");
      });
  all(
      cublasSdgmm, cublasDdgmm, cublasCdgmm, cublasZdgmm, TEST {
        Operands<TYPE> o;
        OK(f(blas, CUBLAS_SIDE_RIGHT, m, n, o.a, ld, o.x, 2, o.c, ld));
        o.c.show("dgmm");
      });
}

void general(cublasOperation_t op) {
  all(
      cublasSgemv, cublasDgemv, cublasCgemv, cublasZgemv, TEST {
        Operands<TYPE> o;
        OK(f(blas, op, m, n, &o.alpha, o.a, ld, o.x, 2, &o.beta, o.y, -1));
        o.y.show("gemv");
      });
  all(
      cublasSgbmv, cublasDgbmv, cublasCgbmv, cublasZgbmv, TEST {
        Operands<TYPE> o;
        OK(f(blas, op, m, n, 1, 2, &o.alpha, o.a, ld, o.x, 1, &o.beta, o.y, 2));
        o.y.show("gbmv");
      });
  all(
      cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm, TEST {
        Operands<TYPE> o;
        OK(f(blas, op, CUBLAS_OP_T, m, n, k, &o.alpha, o.a, ld, o.b, ld, &o.beta, o.c, ld));
        o.c.show("gemm");
      });
  all(
      cublasSgeam, cublasDgeam, cublasCgeam, cublasZgeam, TEST {
        Operands<TYPE> o;
        OK(f(blas, CUBLAS_OP_N, op, m, n, &o.alpha, o.a, ld, &o.beta, o.b, ld, o.c, ld));
        o.c.show("geam");
      });
  all(
      cublasSgemmStridedBatched, cublasDgemmStridedBatched, cublasCgemmStridedBatched, cublasZgemmStridedBatched, TEST {
        Operands<TYPE> o;
        OK(f(blas, CUBLAS_OP_N, op, m, n, k, &o.alpha, o.a, ld, 64, o.b, ld, 0, &o.beta, o.c, ld, 64, 2));
        o.c.show("gemmStridedBatched");
      });
  all(
      cublasSgemmBatched, cublasDgemmBatched, cublasCgemmBatched, cublasZgemmBatched, TEST {
        Operands<TYPE> o;
        OK(f(blas, op, op, m, n, k, &o.alpha, members(o.a), ld, members(o.b), ld, &o.beta, members(o.c), ld, 2));
        o.c.show("gemmBatched");
      });
}

void symmetric(cublasFillMode_t half) {
  all(
      cublasSsymv, cublasDsymv, cublasChemv, cublasZhemv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.alpha, o.a, ld, o.x, 1, &o.beta, o.y, 1));
        o.y.show("symv");
      });
  all(
      cublasSsbmv, cublasDsbmv, cublasChbmv, cublasZhbmv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, 2, &o.alpha, o.a, ld, o.x, 1, &o.beta, o.y, 1));
        o.y.show("sbmv");
      });
  all(
      cublasSspmv, cublasDspmv, cublasChpmv, cublasZhpmv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.alpha, o.a, o.x, 1, &o.beta, o.y, 1));
        o.y.show("spmv");
      });
  all(
      cublasSsyr, cublasDsyr, cublasCsyr, cublasZsyr, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.alpha, o.x, 1, o.c, ld));
        o.c.show("syr");
      });
  complexes(
      cublasCher, cublasZher, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.factor, o.x, 2, o.a, ld));
        o.a.show("her");
      });
  all(
      cublasSspr, cublasDspr, cublasChpr, cublasZhpr, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.factor, o.x, 1, o.c));
        o.c.show("spr");
      });
  all(
      cublasSsyr2, cublasDsyr2, cublasCher2, cublasZher2, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.alpha, o.x, 1, o.y, 1, o.a, ld));
        o.a.show("syr2");
      });
  all(
      cublasSspr2, cublasDspr2, cublasChpr2, cublasZhpr2, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, n, &o.alpha, o.x, 1, o.y, 1, o.c));
        o.c.show("spr2");
      });
  all(
      cublasSsymm, cublasDsymm, cublasCsymm, cublasZsymm, TEST {
        Operands<TYPE> o;
        OK(f(blas, CUBLAS_SIDE_RIGHT, half, m, n, &o.alpha, o.a, ld, o.b, ld, &o.beta, o.c, ld));
        o.c.show("symm");
      });
  complexes(
      cublasChemm, cublasZhemm, TEST {
        Operands<TYPE> o;
        OK(f(blas, CUBLAS_SIDE_LEFT, half, m, n, &o.alpha, o.a, ld, o.b, ld, &o.beta, o.c, ld));
        o.c.show("hemm");
      });
  all(
      cublasSsyrk, cublasDsyrk, cublasCsyrk, cublasZsyrk, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, CUBLAS_OP_T, n, k, &o.alpha, o.a, ld, &o.beta, o.c, ld));
        o.c.show("syrk");
      });
  complexes(
      cublasCherk, cublasZherk, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, CUBLAS_OP_N, n, k, &o.factor, o.a, ld, &o.factor, o.c, ld));
        o.c.show("herk");
      });
  all(
      cublasSsyr2k, cublasDsyr2k, cublasCsyr2k, cublasZsyr2k, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, CUBLAS_OP_N, n, k, &o.alpha, o.a, ld, o.b, ld, &o.beta, o.c, ld));
        o.c.show("syr2k");
      });
  complexes(
      cublasCher2k, cublasZher2k, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, CUBLAS_OP_C, n, k, &o.alpha, o.a, ld, o.b, ld, &o.factor, o.c, ld));
        o.c.show("her2k");
      });
  all(
      cublasSsyrkx, cublasDsyrkx, cublasCsyrkx, cublasZsyrkx, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, CUBLAS_OP_N, n, k, &o.alpha, o.a, ld, o.b, ld, &o.beta, o.c, ld));
        o.c.show("syrkx");
      });
}

void triangular(cublasSideMode_t side, cublasFillMode_t half, cublasOperation_t op, cublasDiagType_t unit) {
  all(
      cublasStrmv, cublasDtrmv, cublasCtrmv, cublasZtrmv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, op, unit, n, o.a, ld, o.x, 2));
        o.x.show("trmv");
      });
  all(
      cublasStrsv, cublasDtrsv, cublasCtrsv, cublasZtrsv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, op, unit, n, o.a, ld, o.x, 1));
        o.x.show("trsv");
      });
  all(
      cublasStbmv, cublasDtbmv, cublasCtbmv, cublasZtbmv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, op, unit, n, 2, o.a, ld, o.x, 1));
        o.x.show("tbmv");
      });
  all(
      cublasStbsv, cublasDtbsv, cublasCtbsv, cublasZtbsv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, op, CUBLAS_DIAG_UNIT, n, 2, o.a, ld, o.x, 1));
        o.x.show("tbsv");
      });
  all(
      cublasStpmv, cublasDtpmv, cublasCtpmv, cublasZtpmv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, op, unit, n, o.a, o.x, 1));
        o.x.show("tpmv");
      });
  all(
      cublasStpsv, cublasDtpsv, cublasCtpsv, cublasZtpsv, TEST {
        Operands<TYPE> o;
        OK(f(blas, half, op, CUBLAS_DIAG_UNIT, n, o.b, o.x, 1));
        o.x.show("tpsv");
      });
  all(
      cublasStrmm, cublasDtrmm, cublasCtrmm, cublasZtrmm, TEST {
        Operands<TYPE> o;
        OK(f(blas, side, half, op, unit, m, n, &o.alpha, o.a, ld, o.b, ld, o.c, ld));
        o.c.show("trmm");
      });
  all(
      cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm, TEST {
        Operands<TYPE> o;
        OK(f(blas, side, half, op, unit, m, n, &o.alpha, o.a, ld, o.b, ld));
        o.b.show("trsm");
      });
  all(
      cublasStrsmBatched, cublasDtrsmBatched, cublasCtrsmBatched, cublasZtrsmBatched, TEST {
        Operands<TYPE> o;
        OK(f(blas, side, half, op, unit, m, n, &o.alpha, members(o.a), ld, members(o.b), ld, 2));
        o.b.show("trsmBatched");
      });
}

template <class In, class Out, class Factor>
void mixed(cudaDataType in, cudaDataType out, cublasComputeType_t precision) {
  Array<In> a(128, 1), b(128, 2);
  Array<Out> c(128, 3);
  const Factor alpha = number<Factor>(2), beta = number<Factor>(1);
  OK(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 8, &alpha, a.data, in, 8, b.data, in, 8, &beta, c.data, out, 8,
                  precision, CUBLAS_GEMM_DEFAULT));
  OK(cublasGemmStridedBatchedEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, &alpha, a.data, in, 8, 64, b.data, in, 8, 64,
                                &beta, c.data, out, 8, 64, 2, precision, CUBLAS_GEMM_DEFAULT));
  c.show("GemmEx");
}

void extended() {
  mixed<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  mixed<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  mixed<cuDoubleComplex, cuDoubleComplex, cuDoubleComplex>(CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F_PEDANTIC);
  Array<__half> x(16, 1), y(16, 2);
  const float alpha = 3;
  OK(cublasAxpyEx(blas, 8, &alpha, CUDA_R_32F, x.data, CUDA_R_16F, 2, y.data, CUDA_R_16F, 1, CUDA_R_32F));
  OK(cublasScalEx(blas, 8, &alpha, CUDA_R_32F, y.data, CUDA_R_16F, 1, CUDA_R_32F));
  y.show("AxpyEx");
  inBothModes<__half>("DotEx", [&](__half *result) {
    return cublasDotEx(blas, 8, x.data, CUDA_R_16F, 1, y.data, CUDA_R_16F, 1, result, CUDA_R_16F, CUDA_R_32F);
  });
}

template <class T, class F, class S, class I, class L> void systems(F getrf, S getrs, I getri, L gels) {
  Operands<T> o;
  Array<int> pivots(std::vector<int>(2 * n)), info(std::vector<int>(2, 9));
  int wrong = 9;
  OK(getrf(blas, n, members(o.c), ld, pivots, info, 2));
  // cuBLAS alone chooses a complex pivot by its modulus.
  if (partsOf<T> == 1) o.c.show("getrf"), pivots.show("pivots"), info.show("info");
  OK(getrs(blas, CUBLAS_OP_T, n, k, members(o.c), ld, pivots, members(o.b), ld, &wrong, 2));
  o.b.show("getrs");
  OK(getri(blas, n, members(o.c), ld, pivots, members(o.b), ld, info, 2));
  o.b.show("getri");
  OK(getrf(blas, n, members(o.a), ld, nullptr, info, 2));
  o.a.show("getrf-in-order");
  OK(gels(blas, CUBLAS_OP_N, m, n, 1, members(o.a), ld, members(o.b), ld, &wrong, info, 2));
  o.b.show("gels", false, n);
  OK(wrong);
}

int main() {
  OK(cublasCreate(&blas));
  vectors();
  for (cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) general(op);
  for (cublasFillMode_t half : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
    symmetric(half);
    triangular(CUBLAS_SIDE_LEFT, half, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT);
    triangular(CUBLAS_SIDE_RIGHT, half, CUBLAS_OP_C, CUBLAS_DIAG_UNIT);
  }
  extended();
  systems<double>(cublasDgetrfBatched, cublasDgetrsBatched, cublasDgetriBatched, cublasDgelsBatched);
  systems<cuComplex>(cublasCgetrfBatched, cublasCgetrsBatched, cublasCgetriBatched, cublasCgelsBatched);
  OK(cublasDestroy(blas));
}
