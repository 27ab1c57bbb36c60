// Operations on matrices.

#include "Routines.h"

namespace wavelift::sim::lib::blas {

/// Whether an operand has room for `op(A)` of this size.
static bool fits(In A, Op How, Size Rows, Size Columns) {
  return Rows >= 0 && Columns >= 0 &&
         holds(A, How == Op::Same ? Rows : Columns);
}

/// Whether an operand that \p Scale multiplies is missing, although it counts.
static bool lacks(In A, Factor Scale, Size Elements) {
  return !A.Data && Elements && (!Scale.Fixed || Scale() != 0.0);
}

Status gemm(Call &C, Op OfA, Op OfB, Size M, Size N, Size K, Factor Alpha, In A,
            In B, Factor Beta, In Out) {
  // Unlike BLAS, rocBLAS lets an empty matrix have a leading dimension of zero.
  if (M < 0 || N < 0 || K < 0 || A.Step < (OfA == Op::Same ? M : K) ||
      B.Step < (OfB == Op::Same ? K : N) || Out.Step < M ||
      lacks(A, Alpha, M * N * K) || lacks(B, Alpha, M * N * K))
    return Invalid;
  return C.each(M * N, {Out}, [=](Size I) {
    update(
        Out[I], {M, N}, K ? Alpha() : 0,
        [&] { return product(load(A[I], OfA, M, K), load(B[I], OfB, K, N)); },
        Beta());
  });
}

static Matrix productOnSide(bool IsLeft, Matrix Square, Matrix Other) {
  return IsLeft ? product(std::move(Square), std::move(Other))
                : product(std::move(Other), std::move(Square));
}

Status symm(Call &C, bool IsLeft, Half Part, Size M, Size N, Factor Alpha, In A,
            In B, Factor Beta, In Out, Mirror Rest) {
  if (!holds(A, IsLeft ? M : N) || !fits(B, Op::Same, M, N) || !holds(Out, M))
    return Invalid;
  return C.each(M * N, {A, B, Out}, [=](Size I) {
    auto Term = [&] {
      return productOnSide(IsLeft,
                           load(A[I], triangle(IsLeft ? M : N, Part, Rest)),
                           load(B[I], {M, N}));
    };
    update(Out[I], {M, N}, Alpha(), Term, Beta());
  });
}

Status syr2k(Call &C, Half Part, Op How, Size N, Size K, Factor Alpha, In A,
             In B, Factor Beta, In Out, Mirror Rest, bool Mirrored) {
  if (!fits(A, How, N, K) || !fits(B, How, N, K) || !holds(Out, N) ||
      (isComplex(A.Type) && How != Op::Same && How != opOf(Rest)) ||
      lacks(A, Alpha, N * K) || lacks(B, Alpha, N * K))
    return Invalid;
  return C.each(N, {Out}, [=](Size I) {
    auto Term = [&] {
      Matrix Plain =
          scaled(Alpha(), product(load(A[I], How, N, K),
                                  apply(opOf(Rest), load(B[I], How, N, K))));
      return Mirrored ? sum(apply(opOf(Rest), Plain), Plain) : Plain;
    };
    update(Out[I], triangle(N, Part, Rest), K && Alpha() != 0.0, Term, Beta());
  });
}

Status syrk(Call &C, Half Part, Op How, Size N, Size K, Factor Alpha, In A,
            Factor Beta, In Out, Mirror Rest) {
  return syr2k(C, Part, How, N, K, Alpha, A, A, Beta, Out, Rest, false);
}

Status geam(Call &C, Op OfA, Op OfB, Size M, Size N, Factor Alpha, In A,
            Factor Beta, In B, In Out) {
  auto Overlaps = [&](In Source, Op How) {
    return Source.Data == Out.Data &&
           (How != Op::Same || Source.Step != Out.Step);
  };
  if (!fits(A, OfA, M, N) || !fits(B, OfB, M, N) || !holds(Out, M) ||
      Overlaps(A, OfA) || Overlaps(B, OfB) || lacks(A, Alpha, M * N) ||
      lacks(B, Beta, M * N))
    return Invalid;
  return C.each(M * N, {Out}, [=](Size I) {
    store(Out[I], blend(
                      Alpha(), [&] { return load(A[I], OfA, M, N); }, Beta(),
                      [&] { return load(B[I], OfB, M, N); }, M, N));
  });
}

Status dgmm(Call &C, bool IsLeft, Size M, Size N, In A, In X, In Out) {
  if (!fits(A, Op::Same, M, N) || !holds(Out, M))
    return Invalid;
  return C.each(M * N, {A, X, Out}, [=](Size I) {
    Matrix Old = load(A[I], {M, N}),
           Diagonal = loadVector(X[I], IsLeft ? M : N);
    store(Out[I], Matrix(M, N, Old.IsComplex, [&](Size Row, Size Column) {
            return times(Old(Row, Column), Diagonal(IsLeft ? Row : Column));
          }));
  });
}

Status trmm(Call &C, bool IsLeft, Half Part, Op How, bool IsUnit, Size M,
            Size N, Factor Alpha, In A, In B, In Out) {
  if (!holds(A, IsLeft ? M : N) || !fits(B, Op::Same, M, N) || !holds(Out, M))
    return Invalid;
  return C.each(M * N, {A, B, Out}, [=](Size I) {
    auto Term = [&] {
      return productOnSide(
          IsLeft,
          apply(How, load(A[I], triangle(IsLeft ? M : N, Part, Mirror::None,
                                         IsUnit))),
          load(B[I], {M, N}));
    };
    update(Out[I], {M, N}, Alpha(), Term, 0);
  });
}

Status trsm(Call &C, bool IsLeft, Half Part, Op How, bool IsUnit, Size M,
            Size N, Factor Alpha, In A, In B) {
  if (!holds(A, IsLeft ? M : N) || !fits(B, Op::Same, M, N))
    return Invalid;
  return C.each(M * N, {A, B}, [=](Size I) {
    auto Term = [&] {
      return solveTriangular(
          load(A[I], triangle(IsLeft ? M : N, Part, Mirror::None, IsUnit)),
          Part, How, IsLeft, load(B[I], {M, N}));
    };
    update(B[I], {M, N}, Alpha(), Term, 0);
  });
}

Status trtri(Call &C, Half Part, bool IsUnit, Size N, In A, In Inverse) {
  if (!fits(A, Op::Same, N, N) || !holds(Inverse, N))
    return Invalid;
  return C.each(N, {A, Inverse}, [=](Size I) {
    store(Inverse[I],
          solveTriangular(load(A[I], triangle(N, Part, Mirror::None, IsUnit)),
                          Part, Op::Same, true,
                          identity(N, isComplex(A.Type))));
  });
}

} // namespace wavelift::sim::lib::blas
