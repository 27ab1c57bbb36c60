// Cholesky, LU, LDL and QR, and solving with them.

#include "Common/Lapack.h"
#include "Common/SparseMatrix.h"
#include "Routines.h"

namespace wavelift::sim::lib::solver {

Status potrf(Call &C, Half Part, Size N, In A, In Info) {
  return withInfo(C, fits(A, N, N), N, {A}, Info, [=](Size I) {
    Matrix F = load(A[I], triangle(N, Part));
    int Result = LAPACK(F, potrf, letterOf(Part), N, F.data(), F.step());
    store(A[I], triangle(N, Part), F);
    return Result;
  });
}

Status potri(Call &C, Half Part, Size N, In A, In Info) {
  return withInfo(C, fits(A, N, N), N, {A}, Info, [=](Size) {
    Matrix F = load(A, triangle(N, Part));
    int Result = LAPACK(F, potri, letterOf(Part), N, F.data(), F.step());
    store(A, triangle(N, Part), F);
    return Result;
  });
}

Status potrs(Call &C, Half Part, Size N, Size Sides, In A, In B, In Info) {
  // A batch has one `info` for all.
  if (!fits(A, N, N) || !fits(B, N, Sides))
    return Invalid;
  return C.each(1, {A, B, Info}, [=](Size I) {
    Matrix F = load(A[I], triangle(N, Part)), X = load(B[I], {N, Sides});
    storeNumber(Info, LAPACK(F, potrs, letterOf(Part), N, Sides, F.data(),
                             F.step(), X.data(), X.step()));
    store(B[I], X);
  });
}

Status getrf(Call &C, Size M, Size N, In A, In Pivots, In Info) {
  return withInfo(C, fits(A, M, N), M * N, {A}, Info, [=](Size) {
    Matrix F = load(A, {M, N});
    int Result = factorLu(F, Pivots);
    store(A, F);
    return Result;
  });
}

Status getrs(Call &C, Op How, Size N, Size Sides, In A, In Pivots, In B,
             In Info) {
  return withInfo(
      C, fits(A, N, N) && fits(B, N, Sides), N * Sides, {A, Pivots, B}, Info,
      [=](Size) {
        store(B, solveLu(How, load(A, {N, N}), Pivots, load(B, {N, Sides})));
        return 0;
      });
}

Status gesv(Call &C, Size N, Size Sides, In A, In Pivots, In B, In X, In,
            In Info) {
  return withInfo(C, fits(A, N, N) && fits(B, N, Sides) && holds(X, N),
                  N * Sides, {A, Pivots, B, X}, Info, [=](Size) {
                    Matrix F = load(A, {N, N});
                    int Result = factorLu(F, Pivots);
                    store(A, F);
                    if (!Result)
                      store(X,
                            solveLu(Op::Same, F, Pivots, load(B, {N, Sides})));
                    return Result;
                  });
}

Status sytrf(Call &C, Half Part, Size N, In A, In Pivots, In Info) {
  return withInfo(C, fits(A, N, N), N, {A, Pivots}, Info, [=](Size) {
    Matrix F = load(A, triangle(N, Part));
    std::vector<int> Rows(N);
    int Result =
        LAPACK(F, sytrf, letterOf(Part), N, F.data(), F.step(), Rows.data());
    store(A, triangle(N, Part), F);
    storeIntegers(Pivots, Rows);
    return Result;
  });
}

Status geqrf(Call &C, Size M, Size N, In A, In Tau, In Info) {
  return withInfo(C, fits(A, M, N), M * N, {A, Tau}, Info, [=](Size) {
    factorQr(A, M, N, Tau);
    return 0;
  });
}

/// The reflectors lie below the diagonal of the first K columns.
static Matrix loadReflectors(In A, Size Rows, Size K) {
  return load(A, {Rows, K, Rows, 0});
}

Status orgqr(Call &C, Size M, Size N, Size K, In A, In Tau, In Info) {
  return withInfo(C, fits(A, M, N) && N <= M && K >= 0 && K <= N, M * N,
                  {A, Tau}, Info, [=](Size) {
                    Matrix Q = resized(loadReflectors(A, M, K), M, N),
                           Scales = loadVector(Tau, K);
                    int Result =
                        LAPACK_EITHER(Q, orgqr, ungqr, M, N, K, Q.data(),
                                      Q.step(), Scales.data());
                    store(A, Q);
                    return Result;
                  });
}

Status ormqr(Call &C, bool IsLeft, Op How, Size M, Size N, Size K, In A, In Tau,
             In B, In Info) {
  Size Order = IsLeft ? M : N;
  bool IsValid = fits(A, Order, K) && K <= Order && fits(B, M, N) &&
                 How != (isComplex(A.Type) ? Op::Transposed : Op::Adjoint);
  return withInfo(C, IsValid, M * N * K, {A, Tau, B}, Info, [=](Size) {
    Matrix Q = loadReflectors(A, Order, K), Scales = loadVector(Tau, K),
           X = load(B, {M, N});
    int Result = LAPACK_EITHER(Q, ormqr, unmqr, IsLeft ? 'L' : 'R',
                               letterOf(How, Q), M, N, K, Q.data(), Q.step(),
                               Scales.data(), X.data(), X.step());
    store(B, X);
    return Result;
  });
}

Status gels(Call &C, Size M, Size N, Size Sides, In A, In B, In X, In,
            In Info) {
  return withInfo(C, fits(A, M, N) && fits(B, M, Sides) && holds(X, N),
                  M * N * Sides, {A, B, X}, Info, [=](Size) {
                    Matrix F = load(A, {M, N}),
                           Y = resized(load(B, {M, Sides}), std::max(M, N),
                                       Sides);
                    int Result = LAPACK(F, gels, 'N', M, N, Sides, F.data(),
                                        F.step(), Y.data(), Y.step());
                    store(A, F);
                    store(X, resized(Y, N, Sides));
                    return Result;
                  });
}

/// Sparse systems are solved as dense ones.
Status csrlsv(Call &C, Size N, Size Count, const void *Traits, In Values,
              In Rows, In Columns, In B, In X, In Singularity,
              bool IsPositive) {
  if (N < 0 || Count < 0 || !Traits)
    return Invalid;
  SparseOperand A{
      N, N, Count, Rows, Columns, Values, Compressed::Rows, traitsOf(Traits)};
  return C.each(1, {Values, Rows, Columns, B, X},
                [=, Where = C.hostResult(Singularity)](Size) {
                  Matrix F = denseOf(loadEntries(A), N, N, isComplex(X.Type)),
                         Y = loadVector(B, N);
                  int Result = IsPositive
                                   ? LAPACK(F, posv, 'L', N, 1, F.data(),
                                            F.step(), Y.data(), Y.step())
                                   : LAPACK(F, gels, 'N', N, N, 1, F.data(),
                                            F.step(), Y.data(), Y.step());
                  Where.set(0, Result - 1);
                  if (!Result)
                    storeVector(X, Y);
                });
}

} // namespace wavelift::sim::lib::solver
