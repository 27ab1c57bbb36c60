// Calls LAPACK on a Matrix, and the routines that hipBLAS and hipSOLVER share.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_COMMON_LAPACK_H
#define WAVELIFT_LIB_SIM_LIBRARIES_COMMON_LAPACK_H

#include "Call.h"
// NOLINTBEGIN(readability-identifier-naming): LAPACKE's names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

/// Calls the real or the complex function, whichever suits the matrix.
#define LAPACK_EITHER(A, Real, Complex, ...)                                   \
  ((A).IsComplex ? LAPACKE_z##Complex(LAPACK_COL_MAJOR, __VA_ARGS__)           \
                 : LAPACKE_d##Real(LAPACK_COL_MAJOR, __VA_ARGS__))
#define LAPACK(A, Name, ...) LAPACK_EITHER(A, Name, Name, __VA_ARGS__)

namespace wavelift::sim::lib {

inline char letterOf(Half Part) { return Part == Half::Upper ? 'U' : 'L'; }
inline char letterOf(Op How, const Matrix &A) {
  return How == Op::Same ? 'N' : How == Op::Adjoint && A.IsComplex ? 'C' : 'T';
}

std::vector<int> loadIntegers(const Operand &From, Size Count);
void storeIntegers(const Operand &To, const std::vector<int> &Values);

// These are for work that is running. With no pivots, rows are not exchanged.
/// Returns LAPACK's `info`.
int factorLu(Matrix &A, const Operand &Pivots);
Matrix solveLu(Op How, Matrix Factors, const Operand &Pivots, Matrix B);
void factorQr(const Operand &A, Size M, Size N, const Operand &Tau);

} // namespace wavelift::sim::lib

#endif
