// hipBLAS's handle and its settings, and its copies.

#include "Routines.h"
#include <hipblas/hipblas.h>
#include <utility>

using namespace wavelift::sim::lib;
using blas::resultOf;

void blas::checkProduct(Call &C, hipblasComputeType_t Precision, hipDataType A,
                        hipDataType B, hipDataType Out, int Algorithm) {
  constexpr struct {
    hipblasComputeType_t Precision;
    hipDataType Operands, Result, Factors;
  } Known[] = {{HIPBLAS_COMPUTE_16F, HIP_R_16F, HIP_R_16F, HIP_R_16F},
               {HIPBLAS_COMPUTE_32F, HIP_R_16F, HIP_R_16F, HIP_R_32F},
               {HIPBLAS_COMPUTE_32F, HIP_R_16F, HIP_R_32F, HIP_R_32F},
               {HIPBLAS_COMPUTE_32F, HIP_R_16BF, HIP_R_16BF, HIP_R_32F},
               {HIPBLAS_COMPUTE_32F, HIP_R_16BF, HIP_R_32F, HIP_R_32F},
               {HIPBLAS_COMPUTE_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F},
               {HIPBLAS_COMPUTE_32F, HIP_C_32F, HIP_C_32F, HIP_C_32F},
               {HIPBLAS_COMPUTE_64F, HIP_R_64F, HIP_R_64F, HIP_R_64F},
               {HIPBLAS_COMPUTE_64F, HIP_C_64F, HIP_C_64F, HIP_C_64F},
               {HIPBLAS_COMPUTE_32I, HIP_R_8I, HIP_R_32I, HIP_R_32I}};
  for (const auto &Each : Known)
    if (Each.Precision == Precision && Each.Operands == A && A == B &&
        Each.Result == Out) {
      C.ScalarType = Each.Factors;
      return C.refuse(Algorithm == HIPBLAS_GEMM_DEFAULT ? Ok : BadEnum);
    }
  C.refuse(NotSupported);
}

hipblasStatus_t hipblasCreate(hipblasHandle_t *Into) {
  return Into ? resultOf(create<Handle>(Into))
              : HIPBLAS_STATUS_HANDLE_IS_NULLPTR;
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t Gone) {
  return resultOf(destroy<Handle>(Gone));
}

hipblasStatus_t hipblasSetStream(hipblasHandle_t Owner, hipStream_t Stream) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(&H.Stream, Stream); }));
}

hipblasStatus_t hipblasGetStream(hipblasHandle_t Owner, hipStream_t *Stream) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(Stream, H.Stream); }));
}

hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t Owner,
                                      hipblasPointerMode_t Mode) {
  return resultOf(withHandle(
      Owner, [&](Handle &H) { return give(&H.ScalarsOnDevice, Mode); }));
}

hipblasStatus_t hipblasGetPointerMode(hipblasHandle_t Owner,
                                      hipblasPointerMode_t *Mode) {
  return resultOf(withHandle(
      Owner, [&](Handle &H) { return give(Mode, H.ScalarsOnDevice); }));
}

hipblasStatus_t hipblasSetMathMode(hipblasHandle_t Owner, hipblasMath_t Mode) {
  if (Mode != HIPBLAS_DEFAULT_MATH && Mode != HIPBLAS_XF32_XDL_MATH)
    return HIPBLAS_STATUS_NOT_SUPPORTED;
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(&H.Mode, Mode); }));
}

hipblasStatus_t hipblasGetMathMode(hipblasHandle_t Owner, hipblasMath_t *Mode) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(Mode, H.Mode); }));
}

hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t Owner,
                                      hipblasAtomicsMode_t Mode) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(&H.Atomics, Mode); }));
}

hipblasStatus_t hipblasGetAtomicsMode(hipblasHandle_t Owner,
                                      hipblasAtomicsMode_t *Mode) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(Mode, H.Atomics); }));
}

hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t Owner, void *, size_t) {
  return resultOf(Owner ? Ok : NoHandle);
}

const char *hipblasStatusToString(hipblasStatus_t Result) {
#define NAME(Status)                                                           \
  if (Result == HIPBLAS_STATUS_##Status)                                       \
  return "HIPBLAS_STATUS_" #Status
  NAME(SUCCESS);
  NAME(NOT_INITIALIZED);
  NAME(ALLOC_FAILED);
  NAME(INVALID_VALUE);
  NAME(MAPPING_ERROR);
  NAME(EXECUTION_FAILED);
  NAME(INTERNAL_ERROR);
  NAME(NOT_SUPPORTED);
  NAME(ARCH_MISMATCH);
  NAME(HANDLE_IS_NULLPTR);
  NAME(INVALID_ENUM);
  return "HIPBLAS_STATUS_UNKNOWN";
}

/// Without a stream, the host waits.
static hipblasStatus_t copyMatrix(Size Rows, Size Columns, Size Element,
                                  const void *From, Size FromStep, void *To,
                                  Size ToStep,
                                  std::optional<hipStream_t> Stream = {}) {
  if (!Rows || !Columns)
    return HIPBLAS_STATUS_SUCCESS;
  if (Rows < 0 || Columns < 0 || Element <= 0 ||
      std::min(FromStep, ToStep) < Rows || !From || !To)
    return HIPBLAS_STATUS_INVALID_VALUE;
  if (FromStep == Rows && ToStep == Rows)
    FromStep = ToStep = Rows *= std::exchange(Columns, 1);
  hipError_t Error =
      Stream
          ? hipMemcpy2DAsync(To, ToStep * Element, From, FromStep * Element,
                             Rows * Element, Columns, hipMemcpyDefault, *Stream)
          : hipMemcpy2D(To, ToStep * Element, From, FromStep * Element,
                        Rows * Element, Columns, hipMemcpyDefault);
  return resultOf(Error == hipSuccess ? Ok : Failed);
}

#define DEFINE_COPIES(Direction)                                               \
  hipblasStatus_t hipblas##Direction##Vector(                                  \
      int N, int Element, const void *X, int XStep, void *Y, int YStep) {      \
    return copyMatrix(1, N, Element, X, XStep, Y, YStep);                      \
  }                                                                            \
  hipblasStatus_t hipblas##Direction##VectorAsync(                             \
      int N, int Element, const void *X, int XStep, void *Y, int YStep,        \
      hipStream_t Stream) {                                                    \
    return copyMatrix(1, N, Element, X, XStep, Y, YStep, Stream);              \
  }                                                                            \
  hipblasStatus_t hipblas##Direction##Matrix(int M, int N, int Element,        \
                                             const void *A, int AStep,         \
                                             void *B, int BStep) {             \
    return copyMatrix(M, N, Element, A, AStep, B, BStep);                      \
  }                                                                            \
  hipblasStatus_t hipblas##Direction##MatrixAsync(                             \
      int M, int N, int Element, const void *A, int AStep, void *B, int BStep, \
      hipStream_t Stream) {                                                    \
    return copyMatrix(M, N, Element, A, AStep, B, BStep, Stream);              \
  }
DEFINE_COPIES(Set)
DEFINE_COPIES(Get)
