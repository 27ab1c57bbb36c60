#include "Matrix.h"
#include "wavelift/Sim/LibraryCalls.h"

namespace wavelift::sim::lib {

Matrix::Matrix(Size Rows, Size Columns, bool IsComplex)
    : Rows(Rows), Columns(Columns), IsComplex(IsComplex) {
  constexpr double MostElements = 1 << 30;
  if (double(Rows) * double(Columns) > MostElements)
    stopUnsupported("a matrix of " + std::to_string(Rows) + " by " +
                    std::to_string(Columns) + " elements");
  Data.resize(Rows * Columns << IsComplex);
}

Matrix apply(Op How, Matrix A) {
  if (How == Op::Same)
    return A;
  return {A.Columns, A.Rows, A.IsComplex, [&](Size I, Size J) {
            return How == Op::Adjoint ? conj(A(J, I)) : A(J, I);
          }};
}

Matrix scaled(Number Factor, Matrix A) {
  for (Size J = 0; J < A.Columns && Factor != 1.0; ++J)
    for (Size I = 0; I < A.Rows; ++I)
      A.set(I, J, times(Factor, A(I, J)));
  return A;
}

Matrix sum(Matrix A, const Matrix &B) {
  for (Size J = 0; J < A.Columns; ++J)
    for (Size I = 0; I < A.Rows; ++I)
      A.set(I, J, A(I, J) + B(I, J));
  return A;
}

Matrix resized(const Matrix &A, Size Rows, Size Columns) {
  return {Rows, Columns, A.IsComplex, [&](Size I, Size J) {
            return I < A.Rows && J < A.Columns ? A(I, J) : 0;
          }};
}

} // namespace wavelift::sim::lib
