// What hipBLAS's functions do. entries.txt says which does what.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_BLAS_ROUTINES_H
#define WAVELIFT_LIB_SIM_LIBRARIES_BLAS_ROUTINES_H

#include "Common/Call.h"
#include <hipblas-common/hipblas-common.h>

namespace wavelift::sim::lib::blas {

enum class Action { Multiply, Solve };

inline Op opOf(Mirror Rest) {
  return Rest == Mirror::Hermitian ? Op::Adjoint : Op::Transposed;
}

inline hipblasStatus_t resultOf(Status Outcome) {
  constexpr hipblasStatus_t Results[] = {
      HIPBLAS_STATUS_SUCCESS,       HIPBLAS_STATUS_NOT_INITIALIZED,
      HIPBLAS_STATUS_INVALID_VALUE, HIPBLAS_STATUS_INVALID_ENUM,
      HIPBLAS_STATUS_NOT_SUPPORTED, HIPBLAS_STATUS_INTERNAL_ERROR};
  return Results[Outcome];
}

/// Refuses the types and algorithms that GemmEx does, and chooses the factors'
/// type.
void checkProduct(Call &C, hipblasComputeType_t Precision, hipDataType A,
                  hipDataType B, hipDataType Out, int Algorithm);

// Level1.cpp
Status locate(Call &C, Size N, In X, const Output &Result, bool Largest);
Status asum(Call &C, Size N, In X, const Output &Result);
Status nrm2(Call &C, Size N, In X, const Output &Result);
Status dot(Call &C, Size N, In X, In Y, const Output &Result, Op OfX);
Status axpy(Call &C, Size N, Factor Alpha, In X, In Y);
Status copy(Call &C, Size N, In X, In Y);
Status swap(Call &C, Size N, In X, In Y);
Status scal(Call &C, Size N, Factor Alpha, In X);
Status rot(Call &C, Size N, In X, In Y, In Cosine, In Sine);
Status rotm(Call &C, Size N, In X, In Y, In Parameters);
Status rotg(Call &C, In A, In B, In Cosine, In Sine);
Status rotmg(Call &C, In D1, In D2, In X, In Y, In Parameters);

// Level2.cpp
Status gemv(Call &C, Op How, Size M, Size N, Factor Alpha, In A, In X,
            Factor Beta, In Y);
Status gbmv(Call &C, Op How, Size M, Size N, Size Below, Size Above,
            Factor Alpha, In A, In X, Factor Beta, In Y);
Status symv(Call &C, Half Part, Size N, Factor Alpha, In A, In X, Factor Beta,
            In Y, Mirror Rest, Storage Layout = Storage::Full);
Status sbmv(Call &C, Half Part, Size N, Size K, Factor Alpha, In A, In X,
            Factor Beta, In Y, Mirror Rest);
Status ger(Call &C, Size M, Size N, Factor Alpha, In X, In Y, In A, Op OfY);
Status syr(Call &C, Half Part, Size N, Factor Alpha, In X, In A, Mirror Rest,
           Storage Layout = Storage::Full);
Status syr2(Call &C, Half Part, Size N, Factor Alpha, In X, In Y, In A,
            Mirror Rest, Storage Layout = Storage::Full);
Status trmv(Call &C, Half Part, Op How, bool IsUnit, Size N, In A, In X,
            Action Wanted, Storage Layout = Storage::Full);
Status tbmv(Call &C, Half Part, Op How, bool IsUnit, Size N, Size K, In A, In X,
            Action Wanted);

// Level3.cpp
Status gemm(Call &C, Op OfA, Op OfB, Size M, Size N, Size K, Factor Alpha, In A,
            In B, Factor Beta, In Out);
Status symm(Call &C, bool IsLeft, Half Part, Size M, Size N, Factor Alpha, In A,
            In B, Factor Beta, In Out, Mirror Rest);
Status syr2k(Call &C, Half Part, Op How, Size N, Size K, Factor Alpha, In A,
             In B, Factor Beta, In Out, Mirror Rest, bool Mirrored);
Status syrk(Call &C, Half Part, Op How, Size N, Size K, Factor Alpha, In A,
            Factor Beta, In Out, Mirror Rest);
Status geam(Call &C, Op OfA, Op OfB, Size M, Size N, Factor Alpha, In A,
            Factor Beta, In B, In Out);
Status dgmm(Call &C, bool IsLeft, Size M, Size N, In A, In X, In Out);
Status trmm(Call &C, bool IsLeft, Half Part, Op How, bool IsUnit, Size M,
            Size N, Factor Alpha, In A, In B, In Out);
Status trsm(Call &C, bool IsLeft, Half Part, Op How, bool IsUnit, Size M,
            Size N, Factor Alpha, In A, In B);
Status trtri(Call &C, Half Part, bool IsUnit, Size N, In A, In Inverse);

// Factorisations.cpp
Status getrf(Call &C, Size N, In A, In Pivots, In Info);
Status getrs(Call &C, Op How, Size N, Size Sides, In A, In Pivots, In B,
             In Info);
Status getri(Call &C, Size N, In A, In Pivots, In Inverse, In Info);
Status geqrf(Call &C, Size M, Size N, In A, In Tau, In Info);
Status gels(Call &C, Op How, Size M, Size N, Size Sides, In A, In B, In Info,
            In Ranks);

} // namespace wavelift::sim::lib::blas

#endif
