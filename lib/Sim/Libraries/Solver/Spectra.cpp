// Eigenvalues and singular values. Jacobi's method gives the same results as
// the others, up to the signs of the vectors.

#include "Common/Lapack.h"
#include "Routines.h"

namespace wavelift::sim::lib::solver {

static char letterOf(hipsolverEigMode_t Mode) {
  return Mode == HIPSOLVER_EIG_MODE_VECTOR ? 'V' : 'N';
}

static bool isValid(Call &C, hipsolverEigMode_t Mode) {
  C.refuse(Mode == HIPSOLVER_EIG_MODE_VECTOR ||
                   Mode == HIPSOLVER_EIG_MODE_NOVECTOR
               ? Ok
               : BadEnum);
  return true;
}

Status syevd(Call &C, hipsolverEigMode_t Mode, Half Part, Size N, In A, In W,
             In Info) {
  return withInfo(C, isValid(C, Mode) && fits(A, N, N), N, {A, W}, Info,
                  [=](Size I) {
                    Operand Member = A + I * N * A.Step;
                    Matrix V = load(Member, triangle(N, Part)), Values(N, 1);
                    int Result = LAPACK_EITHER(V, syevd, heevd, letterOf(Mode),
                                               lib::letterOf(Part), N, V.data(),
                                               V.step(), Values.data());
                    storeVector(W + I * N, Values);
                    if (letterOf(Mode) == 'V')
                      store(Member, V);
                    return Result;
                  });
}

Status syevdx(Call &C, hipsolverEigMode_t Mode, hipsolverEigRange_t Range,
              Half Part, Size N, In A, double Low, double High, Size First,
              Size Last, In Count, In W, In Info) {
  char Which = Range == HIPSOLVER_EIG_RANGE_V   ? 'V'
               : Range == HIPSOLVER_EIG_RANGE_I ? 'I'
                                                : 'A';
  bool IsValid = isValid(C, Mode) && fits(A, N, N) &&
                 (Which != 'V' || Low < High) &&
                 (Which != 'I' || (First >= 1 && First <= Last && Last <= N));
  return withInfo(
      C, IsValid, N, {A, W}, Info, [=, Total = C.hostResult(Count)](Size) {
        Matrix F = load(A, triangle(N, Part)), V(N, N, F.IsComplex),
               Values(N, 1);
        std::vector<int> Unsettled(N);
        int Found = 0;
        int Result = LAPACK_EITHER(
            F, syevx, heevx, letterOf(Mode), Which, lib::letterOf(Part), N,
            F.data(), F.step(), Low, High, First, Last, 0, &Found,
            Values.data(), V.data(), V.step(), Unsettled.data());
        Total.set(0, Found);
        storeVector(W, resized(Values, Found, 1));
        if (letterOf(Mode) == 'V')
          store(A, resized(V, N, Found));
        return Result;
      });
}

Status sygvd(Call &C, hipsolverEigType_t Kind, hipsolverEigMode_t Mode,
             Half Part, Size N, In A, In B, In W, In Info) {
  C.refuse(Kind >= HIPSOLVER_EIG_TYPE_1 && Kind <= HIPSOLVER_EIG_TYPE_3
               ? Ok
               : BadEnum);
  return withInfo(C, isValid(C, Mode) && fits(A, N, N) && holds(B, N), N,
                  {A, B, W}, Info, [=](Size) {
                    Matrix V = load(A, triangle(N, Part)),
                           F = load(B, triangle(N, Part)), Values(N, 1);
                    int Result = LAPACK_EITHER(
                        V, sygvd, hegvd, Kind - HIPSOLVER_EIG_TYPE_1 + 1,
                        letterOf(Mode), lib::letterOf(Part), N, V.data(),
                        V.step(), F.data(), F.step(), Values.data());
                    storeVector(W, Values);
                    store(B, triangle(N, Part), F);
                    if (letterOf(Mode) == 'V')
                      store(A, V);
                    return Result;
                  });
}

/// The jobs are LAPACK's. The right vectors are stored with \p OfV applied.
static int decompose(char JobU, char JobV, Size M, Size N, In A, In S, In U,
                     In V, Op OfV) {
  Size Least = std::min(M, N);
  auto CountOf = [&](char Job, Size All) {
    return Job == 'A' ? All : Job == 'S' ? Least : 0;
  };
  Matrix F = load(A, {M, N}), Values(Least, 1), Rest(Least, 1);
  Matrix Left(M, CountOf(JobU, M), F.IsComplex),
      Right(CountOf(JobV, N), N, F.IsComplex);
  int Result =
      LAPACK(F, gesvd, JobU, JobV, M, N, F.data(), F.step(), Values.data(),
             Left.data(), Left.step(), Right.data(), Right.step(), Rest.data());
  store(A, F);
  storeVector(S, Values);
  store(U, Left);
  store(V, apply(OfV, Right));
  return Result;
}

Status gesvd(Call &C, char JobU, char JobV, Size M, Size N, In A, In S, In U,
             In V, In Info) {
  for (char Job : {JobU, JobV})
    C.refuse(Job == 'A' || Job == 'S' || Job == 'O' || Job == 'N' ? Ok
                                                                  : BadEnum);
  bool IsValid = fits(A, M, N) && (JobU != 'O' || JobV != 'O') &&
                 holds(U, JobU == 'A' || JobU == 'S' ? M : 1) &&
                 holds(V, JobV == 'A'   ? N
                          : JobV == 'S' ? std::min(M, N)
                                        : 1);
  return withInfo(C, IsValid, M * N, {A, S}, Info, [=](Size) {
    return decompose(JobU, JobV, M, N, A, S, U, V, Op::Same);
  });
}

Status gesvdj(Call &C, hipsolverEigMode_t Mode, bool IsThin, Size M, Size N,
              In A, In S, In U, In V, In Info) {
  char Job = letterOf(Mode) == 'N' ? 'N' : IsThin ? 'S' : 'A';
  bool IsValid = isValid(C, Mode) && fits(A, M, N) &&
                 (Job == 'N' || (holds(U, M) && holds(V, N)));
  return withInfo(C, IsValid, M * N, {A, S}, Info, [=](Size I) {
    return decompose(Job, Job, M, N, A + I * N * A.Step, S + I * std::min(M, N),
                     U + I * M * U.Step, V + I * N * V.Step, Op::Adjoint);
  });
}

Status gesvdjBatched(Call &C, hipsolverEigMode_t Mode, Size M, Size N, In A,
                     In S, In U, In V, In Info) {
  return gesvdj(C, Mode, false, M, N, A, S, U, V, Info);
}

} // namespace wavelift::sim::lib::solver
