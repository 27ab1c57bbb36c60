// The descriptors of hipSPARSE's generic interface.

#include "Routines.h"

using namespace wavelift::sim::lib;
using namespace sparse;
using Sparse = hipsparseSpMatDescr_st;
using IndexType = hipsparseIndexType_t;
using Base = hipsparseIndexBase_t;

static Operand indices(const void *Pointer, IndexType Type) {
  return {Pointer, Type == HIPSPARSE_INDEX_64I ? HIP_R_64I : HIP_R_32I};
}

static IndexType typeOf(In Indices) {
  return Indices.Type == HIP_R_64I ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I;
}

template <class Descriptor>
static hipsparseStatus_t makeSparse(Descriptor *Into, const SparseOperand &A) {
  return validIf(Into && A.Rows >= 0 && A.Columns >= 0 && A.Count >= 0 &&
                 unsigned(A.Traits.Base) <= 1 && (A.Values.Data || !A.Count) &&
                 give(Into, new Sparse{A}));
}

template <class Descriptor>
static hipsparseStatus_t makeDense(Descriptor *Into, const Dense &A) {
  return validIf(Into && A.Rows >= 0 && A.Columns >= 0 &&
                 A.At.Step >= (A.IsByRows ? A.Columns : A.Rows) &&
                 (A.At.Data || !(A.Rows * A.Columns)) &&
                 give(Into, new Dense(A)));
}

static SparseOperand &sparseAt(const void *Descriptor) {
  return static_cast<Sparse *>(const_cast<void *>(Descriptor))->At;
}

static Dense &denseAt(const void *Descriptor) {
  return const_cast<Dense &>(denseOf(Descriptor));
}

// Most functions have a twin for constant data.
#define DEFINE_FOR(Const, Pointer)                                             \
  hipsparseStatus_t hipsparseCreate##Const##Csr(                               \
      hipsparse##Const##SpMatDescr_t *Into, Size M, Size N, Size Count,        \
      Pointer Offsets, Pointer Columns, Pointer Values, IndexType OfOffsets,   \
      IndexType OfIndices, Base First, hipDataType Type) {                     \
    return makeSparse(Into, {M,                                                \
                             N,                                                \
                             Count,                                            \
                             indices(Offsets, OfOffsets),                      \
                             indices(Columns, OfIndices),                      \
                             {Values, Type},                                   \
                             Compressed::Rows,                                 \
                             {.Base = First}});                                \
  }                                                                            \
  hipsparseStatus_t hipsparseCreate##Const##Csc(                               \
      hipsparse##Const##SpMatDescr_t *Into, Size M, Size N, Size Count,        \
      Pointer Offsets, Pointer Rows, Pointer Values, IndexType OfOffsets,      \
      IndexType OfIndices, Base First, hipDataType Type) {                     \
    return makeSparse(Into, {M,                                                \
                             N,                                                \
                             Count,                                            \
                             indices(Rows, OfIndices),                         \
                             indices(Offsets, OfOffsets),                      \
                             {Values, Type},                                   \
                             Compressed::Columns,                              \
                             {.Base = First}});                                \
  }                                                                            \
  hipsparseStatus_t hipsparseCreate##Const##Coo(                               \
      hipsparse##Const##SpMatDescr_t *Into, Size M, Size N, Size Count,        \
      Pointer Rows, Pointer Columns, Pointer Values, IndexType OfIndices,      \
      Base First, hipDataType Type) {                                          \
    return makeSparse(Into, {M,                                                \
                             N,                                                \
                             Count,                                            \
                             indices(Rows, OfIndices),                         \
                             indices(Columns, OfIndices),                      \
                             {Values, Type},                                   \
                             Compressed::Neither,                              \
                             {.Base = First}});                                \
  }                                                                            \
  hipsparseStatus_t hipsparseCreate##Const##SpVec(                             \
      hipsparse##Const##SpVecDescr_t *Into, Size N, Size Count, Pointer Rows,  \
      Pointer Values, IndexType OfIndices, Base First, hipDataType Type) {     \
    return makeSparse(Into, {N,                                                \
                             1,                                                \
                             Count,                                            \
                             indices(Rows, OfIndices),                         \
                             {},                                               \
                             {Values, Type},                                   \
                             Compressed::Neither,                              \
                             {.Base = First}});                                \
  }                                                                            \
  hipsparseStatus_t hipsparseCreate##Const##DnVec(                             \
      hipsparse##Const##DnVecDescr_t *Into, Size N, Pointer Values,            \
      hipDataType Type) {                                                      \
    return makeDense(Into, {N, 1, {Values, Type}, /*IsByRows=*/true});         \
  }                                                                            \
  hipsparseStatus_t hipsparseCreate##Const##DnMat(                             \
      hipsparse##Const##DnMatDescr_t *Into, Size M, Size N, Size Step,         \
      Pointer Values, hipDataType Type, hipsparseOrder_t Order) {              \
    return makeDense(                                                          \
        Into, {M, N, {Values, Type, Step}, Order == HIPSPARSE_ORDER_ROW});     \
  }                                                                            \
  hipsparseStatus_t hipsparse##Const##CsrGet(                                  \
      hipsparse##Const##SpMatDescr_t Of, Size *M, Size *N, Size *Count,        \
      std::add_pointer_t<Pointer> Offsets,                                     \
      std::add_pointer_t<Pointer> Columns, std::add_pointer_t<Pointer> Values, \
      IndexType *OfOffsets, IndexType *OfIndices, Base *First,                 \
      hipDataType *Type) {                                                     \
    return validIf(Of &&                                                       \
                   give(M, Of->At.Rows, N, Of->At.Columns, Count,              \
                        Of->At.Count, Offsets, Of->At.RowList.Data, Columns,   \
                        Of->At.ColumnList.Data, Values, Of->At.Values.Data,    \
                        OfOffsets, typeOf(Of->At.RowList), OfIndices,          \
                        typeOf(Of->At.ColumnList), First, Of->At.Traits.Base,  \
                        Type, Of->At.Values.Type));                            \
  }                                                                            \
  hipsparseStatus_t hipsparse##Const##CooGet(                                  \
      hipsparse##Const##SpMatDescr_t Of, Size *M, Size *N, Size *Count,        \
      std::add_pointer_t<Pointer> Rows, std::add_pointer_t<Pointer> Columns,   \
      std::add_pointer_t<Pointer> Values, IndexType *OfIndices, Base *First,   \
      hipDataType *Type) {                                                     \
    return hipsparse##Const##CsrGet(Of, M, N, Count, Rows, Columns, Values,    \
                                    OfIndices, OfIndices, First, Type);        \
  }                                                                            \
  hipsparseStatus_t hipsparse##Const##DnVecGet(                                \
      hipsparse##Const##DnVecDescr_t Of, Size *N,                              \
      std::add_pointer_t<Pointer> Values, hipDataType *Type) {                 \
    return validIf(Of &&                                                       \
                   give(N, denseOf(Of).Rows, Values, denseOf(Of).At.Data,      \
                        Type, denseOf(Of).At.Type));                           \
  }                                                                            \
  hipsparseStatus_t hipsparse##Const##DnMatGet(                                \
      hipsparse##Const##DnMatDescr_t Of, Size *M, Size *N, Size *Step,         \
      std::add_pointer_t<Pointer> Values, hipDataType *Type,                   \
      hipsparseOrder_t *Order) {                                               \
    return Of && give(N, denseOf(Of).Columns, Step, denseOf(Of).At.Step,       \
                      Order,                                                   \
                      denseOf(Of).IsByRows ? HIPSPARSE_ORDER_ROW               \
                                           : HIPSPARSE_ORDER_COL)              \
               ? hipsparse##Const##DnVecGet(Of, M, Values, Type)               \
               : validIf(false);                                               \
  }                                                                            \
  DEFINE_GETTER(Const, SpMat, Pointer, sparseAt(Of).Values)                    \
  DEFINE_GETTER(Const, SpVec, Pointer, sparseAt(Of).Values)                    \
  DEFINE_GETTER(Const, DnMat, Pointer, denseOf(Of).At)                         \
  DEFINE_GETTER(Const, DnVec, Pointer, denseOf(Of).At)
#define DEFINE_GETTER(Const, Kind, Pointer, Place)                             \
  hipsparseStatus_t hipsparse##Const##Kind##GetValues(                         \
      hipsparse##Const##Kind##Descr_t Of,                                      \
      std::add_pointer_t<Pointer> Values) {                                    \
    return validIf(Of && give(Values, (Place).Data));                          \
  }
DEFINE_FOR(, void *)
DEFINE_FOR(Const, const void *)

#define DEFINE_KIND(Kind, Type, Place)                                         \
  hipsparseStatus_t hipsparseDestroy##Kind(                                    \
      hipsparseConst##Kind##Descr_t Gone) {                                    \
    return resultOf(destroy<Type>(Gone));                                      \
  }                                                                            \
  hipsparseStatus_t hipsparse##Kind##SetValues(hipsparse##Kind##Descr_t Of,    \
                                               void *Values) {                 \
    return validIf(Of && Values && give(&(Place).Data, Values));               \
  }
DEFINE_KIND(SpMat, Sparse, sparseAt(Of).Values)
DEFINE_KIND(SpVec, Sparse, sparseAt(Of).Values)
DEFINE_KIND(DnMat, Dense, denseAt(Of).At)
DEFINE_KIND(DnVec, Dense, denseAt(Of).At)

hipsparseStatus_t hipsparseCsrSetPointers(Sparse *Of, void *Rows, void *Columns,
                                          void *Values) {
  return validIf(Of && give(&Of->At.RowList.Data, Rows, &Of->At.ColumnList.Data,
                            Columns, &Of->At.Values.Data, Values));
}

hipsparseStatus_t hipsparseCooSetPointers(Sparse *Of, void *Rows, void *Columns,
                                          void *Values) {
  return hipsparseCsrSetPointers(Of, Rows, Columns, Values);
}

hipsparseStatus_t hipsparseCscSetPointers(Sparse *Of, void *Offsets,
                                          void *Indices, void *Values) {
  return hipsparseCsrSetPointers(Of, Indices, Offsets, Values);
}

hipsparseStatus_t hipsparseSpMatGetSize(const Sparse *Of, Size *M, Size *N,
                                        Size *Count) {
  return validIf(Of &&
                 give(M, Of->At.Rows, N, Of->At.Columns, Count, Of->At.Count));
}

hipsparseStatus_t hipsparseSpMatGetFormat(const Sparse *Of,
                                          hipsparseFormat_t *Format) {
  constexpr hipsparseFormat_t Formats[] = {
      HIPSPARSE_FORMAT_CSR, HIPSPARSE_FORMAT_CSC, HIPSPARSE_FORMAT_COO};
  return validIf(Of && give(Format, Formats[int(Of->At.Form)]));
}

hipsparseStatus_t hipsparseSpMatGetIndexBase(const Sparse *Of, Base *First) {
  return validIf(Of && give(First, Of->At.Traits.Base));
}

static int &attributeOf(const Sparse *Of, hipsparseSpMatAttribute_t Name) {
  SparseTraits &Traits = sparseAt(Of).Traits;
  return Name == HIPSPARSE_SPMAT_FILL_MODE ? Traits.IsUpper : Traits.IsUnit;
}

hipsparseStatus_t hipsparseSpMatSetAttribute(Sparse *Of,
                                             hipsparseSpMatAttribute_t Name,
                                             const void *Value, size_t Bytes) {
  return validIf(
      Of && Value && Bytes == sizeof(int) &&
      give(&attributeOf(Of, Name), *static_cast<const int *>(Value)));
}

hipsparseStatus_t hipsparseSpMatGetAttribute(const Sparse *Of,
                                             hipsparseSpMatAttribute_t Name,
                                             void *Value, size_t Bytes) {
  return validIf(Of && Bytes == sizeof(int) &&
                 give(static_cast<int *>(Value), attributeOf(Of, Name)));
}

hipsparseStatus_t hipsparseCsrSetStridedBatch(Sparse *Of, int Count,
                                              Size OfOffsets, Size OfEntries) {
  return validIf(Of && Count > 0 && OfOffsets >= 0 && OfEntries >= 0 &&
                 give(&Of->Count, Count, &Of->At.RowList.Stride, OfOffsets,
                      &Of->At.ColumnList.Stride, OfEntries,
                      &Of->At.Values.Stride, OfEntries));
}

hipsparseStatus_t hipsparseCooSetStridedBatch(Sparse *Of, int Count,
                                              Size Stride) {
  return hipsparseCsrSetStridedBatch(Of, Count, Stride, Stride);
}

hipsparseStatus_t hipsparseSpMatGetStridedBatch(const Sparse *Of, int *Count) {
  return validIf(Of && give(Count, Of->Count));
}

hipsparseStatus_t hipsparseDnMatSetStridedBatch(void *Of, int Count,
                                                Size Stride) {
  return validIf(
      Of && Count > 0 && Stride >= 0 &&
      give(&denseAt(Of).Count, Count, &denseAt(Of).At.Stride, Stride));
}

hipsparseStatus_t hipsparseDnMatGetStridedBatch(const void *Of, int *Count,
                                                Size *Stride) {
  return validIf(Of &&
                 give(Count, denseOf(Of).Count, Stride, denseOf(Of).At.Stride));
}
