// The form in which all libraries compute. They copy their operands into it,
// whatever their type and layout, so each routine is written once.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_COMMON_MATRIX_H
#define WAVELIFT_LIB_SIM_LIBRARIES_COMMON_MATRIX_H

#include <complex>
#include <cstdint>
#include <vector>

namespace wavelift::sim::lib {

using Size = int64_t;
using Number = std::complex<double>;

/// Unlike `*`, this keeps a real infinity real.
inline Number times(Number A, Number B) {
  return A.imag() == 0 && B.imag() == 0 ? A.real() * B.real() : A * B;
}

enum class Op { Same, Transposed, Adjoint };
enum class Half { Upper, Lower };

/// Dense, by columns, and zero at first.
class Matrix {
public:
  Matrix(Size Rows, Size Columns, bool IsComplex = false);
  /// Takes each element from `Element(Row, Column)`.
  template <class Fn>
  Matrix(Size Rows, Size Columns, bool IsComplex, const Fn &Element)
      : Matrix(Rows, Columns, IsComplex) {
    for (Size J = 0; J < Columns; ++J)
      for (Size I = 0; I < Rows; ++I)
        set(I, J, Element(I, J));
  }

  Number operator()(Size Row, Size Column = 0) const {
    const double *At = at(Row, Column);
    return {At[0], IsComplex ? At[1] : 0};
  }
  void set(Size Row, Size Column, Number Value) {
    double *At = at(Row, Column);
    At[0] = Value.real();
    if (IsComplex)
      At[1] = Value.imag();
  }
  double *at(Size Row, Size Column) {
    return Data.data() + ((Row + Column * Rows) << IsComplex);
  }
  const double *at(Size Row, Size Column) const {
    return Data.data() + ((Row + Column * Rows) << IsComplex);
  }

  /// The elements, for a function of BLAS or LAPACK in either precision.
  struct Elements {
    double *First;
    operator double *() const { return First; }
    operator Number *() const { return reinterpret_cast<Number *>(First); }
  };
  Elements data() { return {Data.data()}; }
  int step() const { return std::max<Size>(Rows, 1); }

  Size Rows, Columns;
  bool IsComplex;

private:
  std::vector<double> Data;
};

inline Matrix identity(Size N, bool IsComplex) {
  return {N, N, IsComplex, [](Size I, Size J) { return double(I == J); }};
}

Matrix apply(Op How, Matrix A);
Matrix scaled(Number Factor, Matrix A);
Matrix sum(Matrix A, const Matrix &B);
/// Cuts it, or pads it with zeros.
Matrix resized(const Matrix &A, Size Rows, Size Columns);

// Products.cpp
Matrix product(Matrix A, Matrix B);
/// Solves `op(Triangle) X = B`, or with \p IsLeft false `X op(Triangle) = B`.
Matrix solveTriangular(Matrix Triangle, Half Part, Op How, bool IsLeft,
                       Matrix B);

} // namespace wavelift::sim::lib

#endif
