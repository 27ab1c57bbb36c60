// What hipSOLVER's functions do. entries.txt says which does what.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_SOLVER_ROUTINES_H
#define WAVELIFT_LIB_SIM_LIBRARIES_SOLVER_ROUTINES_H

#include "Common/Call.h"
#include <hipsolver/internal/hipsolver-types.h>

namespace wavelift::sim::lib::solver {

inline hipsolverStatus_t resultOf(Status Outcome) {
  constexpr hipsolverStatus_t Results[] = {
      HIPSOLVER_STATUS_SUCCESS,       HIPSOLVER_STATUS_NOT_INITIALIZED,
      HIPSOLVER_STATUS_INVALID_VALUE, HIPSOLVER_STATUS_INVALID_ENUM,
      HIPSOLVER_STATUS_NOT_SUPPORTED, HIPSOLVER_STATUS_INTERNAL_ERROR};
  return Results[Outcome];
}

inline bool fits(In A, Size Rows, Size Columns) {
  return Rows >= 0 && Columns >= 0 && A.Step >= Rows;
}

/// As Call::each, for work that returns LAPACK's `info`. That is zero where
/// there are no elements.
inline Status withInfo(Call &C, bool IsValid, Size Elements,
                       std::initializer_list<Operand> Needed, In Info,
                       const std::function<int(Size)> &Member) {
  if (!IsValid || !Info.Data)
    return Invalid;
  return C.each(
      1, Elements ? Needed : std::initializer_list<Operand>(),
      [=](Size I) { storeNumber(Info + I, Elements ? Member(I) : 0); });
}

// Factorisations.cpp
Status potrf(Call &C, Half Part, Size N, In A, In Info);
Status potri(Call &C, Half Part, Size N, In A, In Info);
Status potrs(Call &C, Half Part, Size N, Size Sides, In A, In B, In Info);
Status getrf(Call &C, Size M, Size N, In A, In Pivots, In Info);
Status getrs(Call &C, Op How, Size N, Size Sides, In A, In Pivots, In B,
             In Info);
Status gesv(Call &C, Size N, Size Sides, In A, In Pivots, In B, In X, In,
            In Info);
Status sytrf(Call &C, Half Part, Size N, In A, In Pivots, In Info);
Status geqrf(Call &C, Size M, Size N, In A, In Tau, In Info);
Status orgqr(Call &C, Size M, Size N, Size K, In A, In Tau, In Info);
Status ormqr(Call &C, bool IsLeft, Op How, Size M, Size N, Size K, In A, In Tau,
             In B, In Info);
Status gels(Call &C, Size M, Size N, Size Sides, In A, In B, In X, In, In Info);
Status csrlsv(Call &C, Size N, Size Count, const void *Traits, In Values,
              In Rows, In Columns, In B, In X, In Singularity, bool IsPositive);

// Spectra.cpp
Status syevd(Call &C, hipsolverEigMode_t Mode, Half Part, Size N, In A, In W,
             In Info);
Status syevdx(Call &C, hipsolverEigMode_t Mode, hipsolverEigRange_t Range,
              Half Part, Size N, In A, double Low, double High, Size First,
              Size Last, In Count, In W, In Info);
Status sygvd(Call &C, hipsolverEigType_t Kind, hipsolverEigMode_t Mode,
             Half Part, Size N, In A, In B, In W, In Info);
Status gesvd(Call &C, char JobU, char JobV, Size M, Size N, In A, In S, In U,
             In V, In Info);
Status gesvdj(Call &C, hipsolverEigMode_t Mode, bool IsThin, Size M, Size N,
              In A, In S, In U, In V, In Info);
Status gesvdjBatched(Call &C, hipsolverEigMode_t Mode, Size M, Size N, In A,
                     In S, In U, In V, In Info);

} // namespace wavelift::sim::lib::solver

#endif
