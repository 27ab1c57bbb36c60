// The part of LAPACK that hipBLAS has, for batches.

#include "Common/Lapack.h"
#include "Routines.h"

namespace wavelift::sim::lib::blas {

/// The pivots of a batch of pointers lie in one piece.
static Operand pivotsOf(Operand Pivots, Size N, Size Index) {
  Pivots.Stride = Pivots.Stride ? Pivots.Stride : N;
  return Pivots[Index];
}

/// Some functions also say on the host which argument is wrong, counting from
/// the one after the handle.
static bool areValid(In Info,
                     std::initializer_list<std::pair<int, bool>> Arguments) {
  int Wrong = 0;
  for (auto [Position, IsValid] : Arguments)
    if (!IsValid && !Wrong)
      Wrong = -Position;
  return give(static_cast<int *>(const_cast<void *>(Info.Data)), Wrong) &&
         !Wrong;
}

Status getrf(Call &C, Size N, In A, In Pivots, In Info) {
  if (N < 0 || !holds(A, N))
    return Invalid;
  return C.each(N, {A, Info}, [=](Size I) {
    Matrix Factors = load(A[I], {N, N});
    storeNumber(Info + I, factorLu(Factors, pivotsOf(Pivots, N, I)));
    store(A[I], Factors);
  });
}

Status getrs(Call &C, Op How, Size N, Size Sides, In A, In Pivots, In B,
             In Info) {
  if (!areValid(Info, {{2, N >= 0},
                       {3, Sides >= 0},
                       {4, A.Data || !N},
                       {5, holds(A, N)},
                       {6, Pivots.Data || !N},
                       {7, B.Data || !(N * Sides)},
                       {8, holds(B, N)}}))
    return Invalid;
  return C.each(N * Sides, {}, [=](Size I) {
    store(B[I], solveLu(How, load(A[I], {N, N}), pivotsOf(Pivots, N, I),
                        load(B[I], {N, Sides})));
  });
}

Status getri(Call &C, Size N, In A, In Pivots, In Inverse, In Info) {
  if (N < 0 || !holds(A, N) || !holds(Inverse, N))
    return Invalid;
  return C.each(N, {A, Inverse, Info}, [=](Size I) {
    Matrix Factors = load(A[I], {N, N});
    Size Zero = 0;
    while (Zero < N && Factors(Zero, Zero) != 0.0)
      ++Zero;
    storeNumber(Info + I, Zero < N ? Zero + 1 : 0);
    if (Zero == N)
      store(Inverse[I], solveLu(Op::Same, Factors, pivotsOf(Pivots, N, I),
                                identity(N, Factors.IsComplex)));
  });
}

Status geqrf(Call &C, Size M, Size N, In A, In Tau, In Info) {
  if (!areValid(Info, {{1, M >= 0},
                       {2, N >= 0},
                       {3, A.Data || !(M * N)},
                       {4, holds(A, M)},
                       {5, Tau.Data || !(M * N)}}))
    return Invalid;
  return C.each(M * N, {}, [=](Size I) { factorQr(A[I], M, N, Tau[I]); });
}

Status gels(Call &C, Op How, Size M, Size N, Size Sides, In A, In B, In Info,
            In Ranks) {
  if (!areValid(Info,
                {{1, How != (isComplex(A.Type) ? Op::Transposed : Op::Adjoint)},
                 {2, M >= 0},
                 {3, N >= 0},
                 {4, Sides >= 0},
                 {6, holds(A, M)},
                 {8, holds(B, std::max(M, N))},
                 {10, Ranks.Data != nullptr}}))
    return Invalid;
  return C.each(M * N * Sides, {A, B}, [=](Size I) {
    Matrix Factors = load(A[I], {M, N});
    Matrix X = resized(load(B[I], {How == Op::Same ? M : N, Sides}),
                       std::max(M, N), Sides);
    storeNumber(Ranks + I,
                LAPACK(X, gels, letterOf(How, X), M, N, Sides, Factors.data(),
                       Factors.step(), X.data(), X.step()));
    store(A[I], Factors);
    store(B[I], X);
  });
}

} // namespace wavelift::sim::lib::blas
