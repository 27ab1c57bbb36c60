// What hipSPARSE's functions do. entries.txt says which does what.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_SPARSE_ROUTINES_H
#define WAVELIFT_LIB_SIM_LIBRARIES_SPARSE_ROUTINES_H

#include "Common/Call.h"
#include "Common/SparseMatrix.h"
#include <hipsparse/hipsparse.h>
#include <memory>

/// A sparse matrix, or a sparse vector as one column.
struct hipsparseSpMatDescr_st {
  wavelift::sim::lib::SparseOperand At;
  /// The members of its batch.
  int Count = 1;
};

namespace wavelift::sim::lib::sparse {

using SparseHandle = hipsparseConstSpMatDescr_t;

/// A dense matrix, or a dense vector as one column.
struct Dense {
  Matrix read(Size Index) const {
    return load(At[Index], IsByRows ? Op::Transposed : Op::Same, Rows, Columns);
  }
  void write(Size Index, Matrix Value) const {
    store(At[Index],
          apply(IsByRows ? Op::Transposed : Op::Same, std::move(Value)));
  }

  Size Rows, Columns;
  Operand At;
  bool IsByRows = false;
  int Count = 1;
};

inline const Dense &denseOf(const void *Descriptor) {
  return *static_cast<const Dense *>(Descriptor);
}

/// csrilu02Info_t and csric02Info_t. Captured work may outlive them.
struct Factorisation {
  std::shared_ptr<int> ZeroPivot = std::make_shared<int>(-1);
};

inline SparseOperand csr(Size M, Size N, Size Count, const void *Traits,
                         In Values, In Offsets, In Columns) {
  return {M,
          N,
          Count,
          Offsets,
          Columns,
          Values,
          Compressed::Rows,
          traitsOf(Traits)};
}

/// Leaves out the lists that have an element for each entry.
inline SparseOperand offsetsOf(SparseOperand A) {
  A.RowList = A.Form == Compressed::Rows ? A.RowList : Operand();
  A.ColumnList = A.Form == Compressed::Columns ? A.ColumnList : Operand();
  return A;
}

inline hipsparseStatus_t resultOf(Status Outcome) {
  constexpr hipsparseStatus_t Results[] = {
      HIPSPARSE_STATUS_SUCCESS,       HIPSPARSE_STATUS_INVALID_VALUE,
      HIPSPARSE_STATUS_INVALID_VALUE, HIPSPARSE_STATUS_INVALID_VALUE,
      HIPSPARSE_STATUS_NOT_SUPPORTED, HIPSPARSE_STATUS_INTERNAL_ERROR,
      HIPSPARSE_STATUS_ZERO_PIVOT};
  return Results[Outcome];
}

inline hipsparseStatus_t validIf(bool Condition) {
  return resultOf(Condition ? Ok : Invalid);
}

// Generic.cpp
Status multiply(Call &C, hipsparseOperation_t HowA, hipsparseOperation_t HowB,
                Factor Alpha, SparseHandle Left, const void *Right, Factor Beta,
                const void *Result);
Status multiply(Call &C, hipsparseOperation_t How, Factor Alpha, SparseHandle A,
                const void *X, Factor Beta, const void *Y);
Status sample(Call &C, hipsparseOperation_t HowA, hipsparseOperation_t HowB,
              Factor Alpha, const void *Left, const void *Right, Factor Beta,
              SparseHandle Result);
Status analyse(Call &, hipsparseOperation_t, Factor, SparseHandle A,
               const void *X, const void *Y, void *Plan);
Status analyse(Call &C, hipsparseOperation_t How, hipsparseOperation_t,
               Factor Alpha, SparseHandle A, const void *B, const void *X,
               void *Plan);
Status solve(Call &C, hipsparseOperation_t HowA, hipsparseOperation_t HowB,
             Factor Alpha, SparseHandle Triangle, const void *Sides,
             const void *Result, void *Plan);
Status solve(Call &C, hipsparseOperation_t How, Factor Alpha, SparseHandle A,
             const void *X, const void *Y, void *Plan);
Status countProduct(Call &C, hipsparseOperation_t HowA,
                    hipsparseOperation_t HowB, SparseHandle A, SparseHandle B,
                    hipsparseSpMatDescr_t Out);
Status copyProduct(Call &C, hipsparseOperation_t, hipsparseOperation_t,
                   Factor Alpha, SparseHandle Left, SparseHandle Right, Factor,
                   SparseHandle Result, void *Plan);
Status toDense(Call &C, SparseHandle From, const void *To);
Status toSparse(Call &C, const void *From, hipsparseSpMatDescr_t To,
                bool IsLastStep);

// Vectors.cpp
Status gthr(Call &C, Size Count, In Y, In Values, In Indices, int Base);
Status sctr(Call &C, Size Count, In Values, In Indices, In Y, int Base);
Status gather(Call &C, const void *Y, const void *X);
Status scatter(Call &C, const void *X, const void *Y);
Status axpby(Call &C, const void *AlphaAt, const void *Sparse,
             const void *BetaAt, const void *Target);
Status dot(Call &C, hipsparseOperation_t How, const void *Sparse,
           const void *Other, const Output &Result);

// Formats.cpp
Status countNonzeros(Call &C, hipsparseDirection_t Along, Size M, Size N,
                     const void *Traits, In A, In PerLine, In Total);
Status transpose(Call &C, Size M, Size N, Size Count, In Values, In Offsets,
                 In Columns, In NewValues, In NewOffsets, In Rows,
                 hipsparseAction_t WithValues, int Base);
Status csr2dense(Call &C, Size M, Size N, const void *Traits, In Values,
                 In Offsets, In Columns, In A);
Status coo2csr(Call &C, In Rows, Size Count, Size M, In Offsets, int Base);
Status csr2coo(Call &C, In Offsets, Size Count, Size M, In Rows, int Base);
Status sortLines(Call &C, Size M, Size N, Size Count, const void *Traits,
                 In Offsets, In Indices, In Order, bool ByColumns);
Status sortEntries(Call &C, Size M, Size N, Size Count, In Rows, In Columns,
                   In Order, bool ByColumns);
Status countUp(Call &C, Size N, In Order);
Status countSum(Call &C, Size M, Size N, const void *OfA, Size CountA, In RowsA,
                In ColumnsA, const void *OfB, Size CountB, In RowsB,
                In ColumnsB, const void *OfSum, In Rows, In Total, In);
Status add(Call &C, Size M, Size N, Factor Alpha, const void *OfA, Size CountA,
           In ValuesA, In RowsA, In ColumnsA, Factor Beta, const void *OfB,
           Size CountB, In ValuesB, In RowsB, In ColumnsB, const void *OfSum,
           In Values, In Rows, In Columns);

// Preconditioners.cpp
Status factorIncompletely(Call &C, Size M, Size Count, const void *Traits,
                          In Values, In Rows, In Columns, void *Info,
                          bool IsSymmetric);
Status zeroPivot(Call &C, void *Info, In Position);
Status gtsv(Call &C, Size M, Size Sides, In Below, In Diagonal, In Above, In B);
Status gtsvBatch(Call &C, Size M, In Below, In Diagonal, In Above, In X,
                 Size Stride);

} // namespace wavelift::sim::lib::sparse

#endif
