// Creating hipBLASLt's handle and descriptors, and setting their attributes.

#include "Attributes.h"
#include "Blas/Routines.h"

using namespace wavelift::sim::lib;
using blas::resultOf;

template <class Descriptor>
static hipblasStatus_t make(Descriptor *Into, const Attributes &Given) {
  return resultOf(Into && give(Into, new Attributes(Given)) ? Ok : Invalid);
}

static hipblasStatus_t setAttribute(void *Descriptor, bool Exists, int Name,
                                    const void *Value, size_t Bytes) {
  if (!Descriptor || !Exists || !Value || Bytes < sizeof(int32_t))
    return resultOf(Descriptor ? Invalid : NoHandle);
  static_cast<Attributes *>(Descriptor)
      ->Values[Name]
      .assign(static_cast<const char *>(Value), Bytes);
  return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t getAttribute(const void *Descriptor, int Name,
                                    void *Value, size_t Room, size_t *Bytes) {
  if (!Descriptor)
    return resultOf(NoHandle);
  auto Found = attributesOf(Descriptor).Values.find(Name);
  std::string Held = Found == attributesOf(Descriptor).Values.end()
                         ? std::string(Room, 0)
                         : Found->second;
  give(Bytes, Held.size());
  if (Value && Room >= Held.size())
    Held.copy(static_cast<char *>(Value), Room);
  return resultOf(Room >= Held.size() ? Ok : Invalid);
}

#define DEFINE_ATTRIBUTES(Prefix, Names, Exists)                               \
  hipblasStatus_t Prefix##Destroy(Prefix##_t Gone) {                           \
    return resultOf(destroy<Attributes>(Gone));                                \
  }                                                                            \
  hipblasStatus_t Prefix##SetAttribute(Prefix##_t Of, Prefix##Names Name,      \
                                       const void *Value, size_t Bytes) {      \
    return setAttribute(Of, Exists, Name, Value, Bytes);                       \
  }                                                                            \
  hipblasStatus_t Prefix##GetAttribute(Prefix##_t Of, Prefix##Names Name,      \
                                       void *Value, size_t Room,               \
                                       size_t *Bytes) {                        \
    return getAttribute(Of, Name, Value, Room, Bytes);                         \
  }
DEFINE_ATTRIBUTES(hipblasLtMatrixLayout, Attribute_t,
                  Name <= HIPBLASLT_MATRIX_LAYOUT_LD)
DEFINE_ATTRIBUTES(hipblasLtMatmulDesc, Attributes_t,
                  Name < HIPBLASLT_MATMUL_DESC_MAX)
DEFINE_ATTRIBUTES(hipblasLtMatmulPreference, Attributes_t,
                  Name < HIPBLASLT_MATMUL_PREF_MAX)
DEFINE_ATTRIBUTES(hipblasLtMatrixTransformDesc, Attributes_t, true)

hipblasStatus_t hipblasLtCreate(hipblasLtHandle_t *Into) {
  return resultOf(create<Handle>(Into));
}

hipblasStatus_t hipblasLtDestroy(hipblasLtHandle_t Gone) {
  return resultOf(destroy<Handle>(Gone));
}

hipblasStatus_t hipblasLtGetVersion(hipblasLtHandle_t, int *Version) {
  return resultOf(give(Version, HIPBLASLT_VERSION_MAJOR * 100000 +
                                    HIPBLASLT_VERSION_MINOR * 100 +
                                    HIPBLASLT_VERSION_PATCH)
                      ? Ok
                      : Invalid);
}

hipblasStatus_t hipblasLtMatrixLayoutCreate(hipblasLtMatrixLayout_t *Into,
                                            hipDataType Type, uint64_t Rows,
                                            uint64_t Columns, int64_t Step) {
  Attributes Given;
  Given.set(HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1);
  Given.set(HIPBLASLT_MATRIX_LAYOUT_TYPE, Type);
  Given.set(HIPBLASLT_MATRIX_LAYOUT_ROWS, Rows);
  Given.set(HIPBLASLT_MATRIX_LAYOUT_COLS, Columns);
  Given.set(HIPBLASLT_MATRIX_LAYOUT_LD, Step);
  return make(Into, Given);
}

hipblasStatus_t hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t *Into,
                                          hipblasComputeType_t Precision,
                                          hipDataType Scale) {
  if (Precision == HIPBLAS_COMPUTE_16F ||
      Precision == HIPBLAS_COMPUTE_16F_PEDANTIC)
    return HIPBLAS_STATUS_INVALID_VALUE;
  Attributes Given;
  Given.set(ScaleType, Scale);
  Given.set(HIPBLASLT_MATMUL_DESC_TRANSA, HIPBLAS_OP_N);
  Given.set(HIPBLASLT_MATMUL_DESC_TRANSB, HIPBLAS_OP_N);
  Given.set(HIPBLASLT_MATMUL_DESC_EPILOGUE, HIPBLASLT_EPILOGUE_DEFAULT);
  return make(Into, Given);
}

hipblasStatus_t
hipblasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t *Into) {
  return make(Into, {});
}

hipblasStatus_t
hipblasLtMatrixTransformDescCreate(hipblasLtMatrixTransformDesc_t *Into,
                                   hipDataType Scale) {
  Attributes Given;
  Given.set(HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, Scale);
  Given.set(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, HIPBLAS_OP_N);
  Given.set(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, HIPBLAS_OP_N);
  return make(Into, Given);
}
