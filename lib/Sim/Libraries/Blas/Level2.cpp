// Operations on a matrix and vectors.

#include "Routines.h"

namespace wavelift::sim::lib::blas {

static bool fits(const Shape &S, In A) {
  return S.Rows >= 0 && S.Columns >= 0 && S.Below >= 0 && S.Above >= 0 &&
         (S.Layout == Storage::Packed ||
          holds(A,
                S.Layout == Storage::Banded ? S.Below + S.Above + 1 : S.Rows));
}

static Shape stored(Shape S, Storage Layout) {
  S.Layout = Layout;
  return S;
}

static Shape banded(Shape S, Size K) {
  (S.Above ? S.Above : S.Below) = K;
  return stored(S, Storage::Banded);
}

static Status multiply(Call &C, Op How, const Shape &S, Factor Alpha, In A,
                       In X, Factor Beta, In Y) {
  if (!fits(S, A) || !X.Step || !Y.Step)
    return Invalid;
  return C.each(S.Rows * S.Columns, {A, X, Y}, [=](Size I) {
    bool IsSame = How == Op::Same;
    auto Term = [&] {
      return product(apply(How, load(A[I], S)),
                     loadVector(X[I], IsSame ? S.Columns : S.Rows));
    };
    updateVector(Y[I], IsSame ? S.Rows : S.Columns, Alpha(), Term, Beta());
  });
}

Status gemv(Call &C, Op How, Size M, Size N, Factor Alpha, In A, In X,
            Factor Beta, In Y) {
  return multiply(C, How, {M, N}, Alpha, A, X, Beta, Y);
}

Status gbmv(Call &C, Op How, Size M, Size N, Size Below, Size Above,
            Factor Alpha, In A, In X, Factor Beta, In Y) {
  return multiply(C, How, {M, N, Below, Above, Storage::Banded}, Alpha, A, X,
                  Beta, Y);
}

Status symv(Call &C, Half Part, Size N, Factor Alpha, In A, In X, Factor Beta,
            In Y, Mirror Rest, Storage Layout) {
  return multiply(C, Op::Same, stored(triangle(N, Part, Rest), Layout), Alpha,
                  A, X, Beta, Y);
}

Status sbmv(Call &C, Half Part, Size N, Size K, Factor Alpha, In A, In X,
            Factor Beta, In Y, Mirror Rest) {
  return multiply(C, Op::Same, banded(triangle(N, Part, Rest), K), Alpha, A, X,
                  Beta, Y);
}

/// Adds `alpha x op(y)`, and with \p Mirrored its mirror image too.
static Status addOuter(Call &C, const Shape &S, Factor Alpha, In X, In Y, In A,
                       Op OfY, bool Mirrored) {
  if (!fits(S, A) || !X.Step || !Y.Step)
    return Invalid;
  return C.each(S.Rows * S.Columns, {A, X, Y}, [=](Size I) {
    auto Term = [&] {
      Matrix Outer =
          scaled(Alpha(), product(loadVector(X[I], S.Rows),
                                  apply(OfY, loadVector(Y[I], S.Columns))));
      return Mirrored ? sum(apply(OfY, Outer), Outer) : Outer;
    };
    update(A[I], S, Alpha() != 0.0, Term, 1);
  });
}

Status ger(Call &C, Size M, Size N, Factor Alpha, In X, In Y, In A, Op OfY) {
  return addOuter(C, {M, N}, Alpha, X, Y, A, OfY, false);
}

Status syr(Call &C, Half Part, Size N, Factor Alpha, In X, In A, Mirror Rest,
           Storage Layout) {
  return addOuter(C, stored(triangle(N, Part, Rest), Layout), Alpha, X, X, A,
                  opOf(Rest), false);
}

Status syr2(Call &C, Half Part, Size N, Factor Alpha, In X, In Y, In A,
            Mirror Rest, Storage Layout) {
  return addOuter(C, stored(triangle(N, Part, Rest), Layout), Alpha, X, Y, A,
                  opOf(Rest), true);
}

static Status applyTriangle(Call &C, Half Part, Op How, const Shape &S, In A,
                            In X, Action Wanted) {
  if (!fits(S, A) || !X.Step)
    return Invalid;
  return C.each(S.Rows, {A, X}, [=](Size I) {
    Matrix Triangle = load(A[I], S), Vector = loadVector(X[I], S.Rows);
    storeVector(X[I], Wanted == Action::Solve
                          ? solveTriangular(Triangle, Part, How, true, Vector)
                          : product(apply(How, Triangle), Vector));
  });
}

Status trmv(Call &C, Half Part, Op How, bool IsUnit, Size N, In A, In X,
            Action Wanted, Storage Layout) {
  return applyTriangle(C, Part, How,
                       stored(triangle(N, Part, Mirror::None, IsUnit), Layout),
                       A, X, Wanted);
}

Status tbmv(Call &C, Half Part, Op How, bool IsUnit, Size N, Size K, In A, In X,
            Action Wanted) {
  return applyTriangle(C, Part, How,
                       banded(triangle(N, Part, Mirror::None, IsUnit), K), A, X,
                       Wanted);
}

} // namespace wavelift::sim::lib::blas
