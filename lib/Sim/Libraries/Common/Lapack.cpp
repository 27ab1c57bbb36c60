#include "Lapack.h"
#include <algorithm>
#include <numeric>

namespace wavelift::sim::lib {

// A NaN is passed on, as on a GPU, and not refused.
[[gnu::constructor]] static void allowNans() { LAPACKE_set_nancheck(0); }

std::vector<int> loadIntegers(const Operand &From, Size Count) {
  Matrix Values = loadVector(From, Count);
  return {Values.at(0, 0), Values.at(Count, 0)};
}

void storeIntegers(const Operand &To, const std::vector<int> &Values) {
  storeVector(To, {Size(Values.size()), 1, false,
                   [&](Size I, Size) { return Values[I]; }});
}

int factorLu(Matrix &A, const Operand &Pivots) {
  std::vector<int> Rows(std::min(A.Rows, A.Columns));
  if (Pivots.Data) {
    int Info =
        LAPACK(A, getrf, A.Rows, A.Columns, A.data(), A.step(), Rows.data());
    storeIntegers(Pivots, Rows);
    return Info;
  }
  // LAPACK has no factorisation without pivots.
  int Info = 0;
  for (Size K = 0; K < Size(Rows.size()); ++K) {
    if (A(K, K) == 0.0 && !Info)
      Info = K + 1;
    for (Size I = K + 1; I < A.Rows && A(K, K) != 0.0; ++I)
      A.set(I, K, A(I, K) / A(K, K));
    for (Size J = K + 1; J < A.Columns; ++J)
      for (Size I = K + 1; I < A.Rows; ++I)
        A.set(I, J, A(I, J) - times(A(I, K), A(K, J)));
  }
  return Info;
}

Matrix solveLu(Op How, Matrix Factors, const Operand &Pivots, Matrix B) {
  std::vector<int> Rows(B.Rows);
  std::iota(Rows.begin(), Rows.end(), 1);
  if (Pivots.Data)
    Rows = loadIntegers(Pivots, B.Rows);
  // A wild pivot must not take LAPACK outside the matrix.
  for (int &Each : Rows)
    Each = std::clamp<int>(Each, 1, B.Rows);
  LAPACK(B, getrs, letterOf(How, B), B.Rows, B.Columns, Factors.data(),
         Factors.step(), Rows.data(), B.data(), B.step());
  return B;
}

void factorQr(const Operand &A, Size M, Size N, const Operand &Tau) {
  Matrix Factors = load(A, {M, N}),
         Scales(std::min(M, N), 1, Factors.IsComplex);
  LAPACK(Factors, geqrf, M, N, Factors.data(), Factors.step(), Scales.data());
  store(A, Factors);
  storeVector(Tau, Scales);
}

} // namespace wavelift::sim::lib
