// hipSPARSE's handle, the plans of its operations, and the functions whose
// parameters the table cannot describe.

#include "Routines.h"

using namespace wavelift::sim::lib;
using namespace sparse;

hipsparseStatus_t hipsparseCreate(hipsparseHandle_t *Into) {
  return resultOf(create<Handle>(Into));
}

hipsparseStatus_t hipsparseDestroy(hipsparseHandle_t Gone) {
  return resultOf(destroy<Handle>(Gone));
}

hipsparseStatus_t hipsparseGetVersion(hipsparseHandle_t Owner, int *Version) {
  return validIf(Owner && give(Version, hipsparseVersionMajor * 100000 +
                                            hipsparseVersionMinor * 100 +
                                            hipsparseVersionPatch));
}

hipsparseStatus_t hipsparseSetStream(hipsparseHandle_t Owner,
                                     hipStream_t Stream) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(&H.Stream, Stream); }));
}

hipsparseStatus_t hipsparseGetStream(hipsparseHandle_t Owner,
                                     hipStream_t *Stream) {
  return resultOf(
      withHandle(Owner, [&](Handle &H) { return give(Stream, H.Stream); }));
}

hipsparseStatus_t hipsparseSetPointerMode(hipsparseHandle_t Owner,
                                          hipsparsePointerMode_t Mode) {
  return resultOf(withHandle(
      Owner, [&](Handle &H) { return give(&H.ScalarsOnDevice, Mode); }));
}

hipsparseStatus_t hipsparseGetPointerMode(hipsparseHandle_t Owner,
                                          hipsparsePointerMode_t *Mode) {
  return resultOf(withHandle(
      Owner, [&](Handle &H) { return give(Mode, H.ScalarsOnDevice); }));
}

const char *hipsparseGetErrorName(hipsparseStatus_t Result) {
#define NAME(Status)                                                           \
  if (Result == HIPSPARSE_STATUS_##Status)                                     \
  return "HIPSPARSE_STATUS_" #Status
  NAME(SUCCESS);
  NAME(INVALID_VALUE);
  NAME(NOT_SUPPORTED);
  NAME(ZERO_PIVOT);
  return "HIPSPARSE_STATUS_INTERNAL_ERROR";
}

const char *hipsparseGetErrorString(hipsparseStatus_t Result) {
  return hipsparseGetErrorName(Result);
}

#define DEFINE_LIFETIME(Create, Destroy, Descriptor, Type)                     \
  hipsparseStatus_t hipsparse##Create(std::add_pointer_t<Descriptor> Into) {   \
    return resultOf(create<Type>(Into));                                       \
  }                                                                            \
  hipsparseStatus_t hipsparse##Destroy(Descriptor Gone) {                      \
    destroy<Type>(Gone);                                                       \
    return HIPSPARSE_STATUS_SUCCESS;                                           \
  }
DEFINE_LIFETIME(CreateMatDescr, DestroyMatDescr, hipsparseMatDescr_t,
                SparseTraits)
DEFINE_LIFETIME(CreateCsrilu02Info, DestroyCsrilu02Info, csrilu02Info_t,
                Factorisation)
DEFINE_LIFETIME(CreateCsric02Info, DestroyCsric02Info, csric02Info_t,
                Factorisation)
// A plan only tells whether its analysis has been made.
DEFINE_LIFETIME(SpSV_createDescr, SpSV_destroyDescr, hipsparseSpSVDescr_t, bool)
DEFINE_LIFETIME(SpSM_createDescr, SpSM_destroyDescr, hipsparseSpSMDescr_t, bool)
DEFINE_LIFETIME(SpGEMM_createDescr, SpGEMM_destroyDescr, hipsparseSpGEMMDescr_t,
                bool)

#define DEFINE_TRAIT(Name, Enumeration, Field)                                 \
  hipsparseStatus_t hipsparseSetMat##Name(hipsparseMatDescr_t Of,              \
                                          Enumeration Value) {                 \
    return validIf(Of &&                                                       \
                   give(&static_cast<SparseTraits *>(Of)->Field, Value));      \
  }                                                                            \
  Enumeration hipsparseGetMat##Name(hipsparseMatDescr_t Of) {                  \
    return Enumeration(traitsOf(Of).Field);                                    \
  }
DEFINE_TRAIT(Type, hipsparseMatrixType_t, Type)
DEFINE_TRAIT(FillMode, hipsparseFillMode_t, IsUpper)
DEFINE_TRAIT(DiagType, hipsparseDiagType_t, IsUnit)
DEFINE_TRAIT(IndexBase, hipsparseIndexBase_t, Base)

hipsparseStatus_t hipsparseAxpby(hipsparseHandle_t Owner, const void *Alpha,
                                 const void *X, const void *Beta, void *Y) {
  Call C(Owner, __func__);
  return resultOf(C.finish(axpby(C, Alpha, X, Beta, Y)));
}

// Without a buffer, each of the first two steps of a product only asks for one.
static constexpr size_t BufferBytes = 64;

hipsparseStatus_t hipsparseSpGEMM_workEstimation(
    hipsparseHandle_t Owner, hipsparseOperation_t, hipsparseOperation_t,
    const void *, SparseHandle, SparseHandle, const void *,
    hipsparseSpMatDescr_t, hipDataType, hipsparseSpGEMMAlg_t,
    hipsparseSpGEMMDescr_t Plan, size_t *Bytes, void *) {
  return validIf(Owner && Plan && give(Bytes, BufferBytes));
}

hipsparseStatus_t hipsparseSpGEMM_compute(
    hipsparseHandle_t Owner, hipsparseOperation_t OfA, hipsparseOperation_t OfB,
    const void *, SparseHandle A, SparseHandle B, const void *,
    hipsparseSpMatDescr_t Out, hipDataType, hipsparseSpGEMMAlg_t,
    hipsparseSpGEMMDescr_t Plan, size_t *Bytes, void *Buffer) {
  Call C(Owner, __func__);
  return resultOf(C.finish(!Plan || !give(Bytes, BufferBytes) ? Invalid
                           : Buffer ? countProduct(C, OfA, OfB, A, B, Out)
                                    : Ok));
}
