// The two operations to which all of BLAS comes down.

#include "Matrix.h"
#include <cblas.h>

namespace wavelift::sim::lib {

Matrix product(Matrix A, Matrix B) {
  Matrix C(A.Rows, B.Columns, A.IsComplex);
  const Number One = 1, Zero = 0;
  if (A.IsComplex)
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, C.Rows, C.Columns,
                A.Columns, &One, A.at(0, 0), A.step(), B.at(0, 0), B.step(),
                &Zero, C.at(0, 0), C.step());
  else
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, C.Rows, C.Columns,
                A.Columns, 1, A.data(), A.step(), B.data(), B.step(), 0,
                C.data(), C.step());
  return C;
}

Matrix solveTriangular(Matrix Triangle, Half Part, Op How, bool IsLeft,
                       Matrix B) {
  const Number One = 1;
  auto Side = IsLeft ? CblasLeft : CblasRight;
  auto Filled = Part == Half::Upper ? CblasUpper : CblasLower;
  auto Turned = How == Op::Same      ? CblasNoTrans
                : How == Op::Adjoint ? CblasConjTrans
                                     : CblasTrans;
  if (B.IsComplex)
    cblas_ztrsm(CblasColMajor, Side, Filled, Turned, CblasNonUnit, B.Rows,
                B.Columns, &One, Triangle.at(0, 0), Triangle.step(), B.at(0, 0),
                B.step());
  else
    cblas_dtrsm(CblasColMajor, Side, Filled, Turned, CblasNonUnit, B.Rows,
                B.Columns, 1, Triangle.data(), Triangle.step(), B.data(),
                B.step());
  return B;
}

} // namespace wavelift::sim::lib
