// Operations on a sparse vector and a dense one.

#include "Routines.h"

namespace wavelift::sim::lib::sparse {

static SparseOperand vectorOf(Size Count, In Values, In Indices, int Base) {
  return {INT32_MAX,     1, Count, Indices, {}, Values, Compressed::Neither,
          {.Base = Base}};
}

static Status gather(Call &C, In Y, const SparseOperand &X) {
  return X.Count < 0 ? Invalid
                     : C.each(
                           X.Count, {Y, X.Values, X.RowList},
                           [=](Size) {
                             Entries All = loadPattern(X);
                             for (Entry &Each : All)
                               Each.Value = loadVector(Y + Each.Row, 1)(0);
                             storeValues(X.Values, All);
                           });
}

static Status scatter(Call &C, const SparseOperand &X, In Y) {
  return X.Count < 0 ? Invalid
                     : C.each(
                           X.Count, {Y, X.Values, X.RowList},
                           [=](Size) {
                             for (const Entry &Each : loadEntries(X))
                               storeNumber(Y + Each.Row, Each.Value);
                           });
}

Status gthr(Call &C, Size Count, In Y, In Values, In Indices, int Base) {
  return gather(C, Y, vectorOf(Count, Values, Indices, Base));
}

Status sctr(Call &C, Size Count, In Values, In Indices, In Y, int Base) {
  return scatter(C, vectorOf(Count, Values, Indices, Base), Y);
}

static const SparseOperand &sparseOf(const void *Vector) {
  return static_cast<SparseHandle>(Vector)->At;
}

static bool agree(const void *X, const void *Y) {
  return X && Y && sparseOf(X).Rows == denseOf(Y).Rows;
}

Status gather(Call &C, const void *Y, const void *X) {
  return agree(X, Y) ? gather(C, denseOf(Y).At, sparseOf(X)) : Invalid;
}

Status scatter(Call &C, const void *X, const void *Y) {
  return agree(X, Y) ? scatter(C, sparseOf(X), denseOf(Y).At) : Invalid;
}

/// The factors have the vectors' type.
Status axpby(Call &C, const void *AlphaAt, const void *Sparse,
             const void *BetaAt, const void *Target) {
  if (!agree(Sparse, Target))
    return Invalid;
  Dense Y = denseOf(Target);
  return C.each(Y.Rows, {Y.At},
                [=, X = sparseOf(Sparse),
                 Alpha = C.scalar({AlphaAt, Y.At.Type}),
                 Beta = C.scalar({BetaAt, Y.At.Type})](Size) {
                  updateVector(
                      Y.At, Y.Rows, Alpha(),
                      [&] {
                        return lib::denseOf(loadEntries(X), Y.Rows, 1,
                                            isComplex(Y.At.Type));
                      },
                      Beta());
                });
}

Status dot(Call &C, hipsparseOperation_t How, const void *Sparse,
           const void *Other, const Output &Result) {
  if (!agree(Sparse, Other))
    return Invalid;
  return C.each(1, {}, [=, X = sparseOf(Sparse), Y = denseOf(Other).At](Size) {
    Number Sum = 0;
    for (const Entry &Each : loadEntries(X))
      Sum += times(How == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                       ? conj(Each.Value)
                       : Each.Value,
                   loadVector(Y + Each.Row, 1)(0));
    Result.set(0, Sum);
  });
}

} // namespace wavelift::sim::lib::sparse
