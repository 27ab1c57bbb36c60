// Incomplete factorisations and tridiagonal systems.

#include "Common/Lapack.h"
#include "Routines.h"
#include <map>

namespace wavelift::sim::lib::sparse {

using Line = std::map<Size, Number *>;

static Number diagonalOf(const std::vector<Line> &Lines, Size Row) {
  return Lines[Row].contains(Row) ? *Lines[Row].at(Row) : 0;
}

/// One row of an LU factorisation that keeps the pattern.
static void eliminate(const std::vector<Line> &Lines, Size Row) {
  for (auto [K, Ratio] : Lines[Row]) {
    if (K >= Row || diagonalOf(Lines, K) == 0.0)
      break;
    *Ratio /= diagonalOf(Lines, K);
    for (auto [J, Above] : Lines[K])
      if (J > K && Lines[Row].contains(J))
        *Lines[Row].at(J) -= times(*Ratio, *Above);
  }
}

/// The same for Cholesky's, in the lower triangle.
static void takeRoots(const std::vector<Line> &Lines, Size Row) {
  for (auto [K, Own] : Lines[Row]) {
    if (K > Row || (K < Row && diagonalOf(Lines, K) == 0.0))
      break;
    for (auto [J, Other] : Lines[K])
      if (J < K && Lines[Row].contains(J))
        *Own -= times(*Lines[Row].at(J), conj(*Other));
    *Own = K < Row ? *Own / diagonalOf(Lines, K) : std::sqrt(std::abs(*Own));
  }
}

Status factorIncompletely(Call &C, Size M, Size Count, const void *Traits,
                          In Values, In Rows, In Columns, void *Info,
                          bool IsSymmetric) {
  if (M < 0 || Count < 0 || !Traits || !Info)
    return Invalid;
  if (traitsOf(Traits).Type != HIPSPARSE_MATRIX_TYPE_GENERAL)
    return NotSupported;
  return C.each(M, {Values, Rows, Columns},
                [=, A = csr(M, M, Count, Traits, Values, Rows, Columns),
                 Pivot = static_cast<Factorisation *>(Info)->ZeroPivot](Size) {
                  Entries All = loadEntries(A);
                  std::vector<Line> Lines(M);
                  for (Entry &Each : All)
                    Lines[Each.Row][Each.Column] = &Each.Value;
                  *Pivot = -1;
                  for (Size Row = 0; Row < M; ++Row) {
                    IsSymmetric ? takeRoots(Lines, Row) : eliminate(Lines, Row);
                    if (*Pivot < 0 && diagonalOf(Lines, Row) == 0.0)
                      *Pivot = Row + A.Traits.Base;
                  }
                  storeValues(Values, All);
                });
}

Status zeroPivot(Call &C, void *Info, In Position) {
  if (!Info)
    return Invalid;
  const int &Pivot = *static_cast<Factorisation *>(Info)->ZeroPivot;
  C.HostWaits = true;
  Status Result = C.each(
      1, {}, [&, Where = C.result(Position)](Size) { Where.set(0, Pivot); });
  return Result == Ok && Pivot >= 0 ? ZeroPivot : Result;
}

static void solveTridiagonal(Size M, Size Sides, In Below, In Diagonal,
                             In Above, In B) {
  Matrix L = loadVector(Below + 1, M - 1), D = loadVector(Diagonal, M),
         U = loadVector(Above, M - 1), X = load(B, {M, Sides});
  LAPACK(X, gtsv, M, Sides, L.data(), D.data(), U.data(), X.data(), X.step());
  store(B, X);
}

Status gtsv(Call &C, Size M, Size Sides, In Below, In Diagonal, In Above,
            In B) {
  if (M < 2 || Sides < 0 || !holds(B, M))
    return Invalid;
  return C.each(Sides, {Below, Diagonal, Above, B}, [=](Size) {
    solveTridiagonal(M, Sides, Below, Diagonal, Above, B);
  });
}

Status gtsvBatch(Call &C, Size M, In Below, In Diagonal, In Above, In X,
                 Size Stride) {
  if (M < 2 || Stride < M)
    return Invalid;
  return C.each(1, {Below, Diagonal, Above, X}, [=](Size I) {
    solveTridiagonal(M, 1, Below + I * Stride, Diagonal + I * Stride,
                     Above + I * Stride, X + I * Stride);
  });
}

} // namespace wavelift::sim::lib::sparse
