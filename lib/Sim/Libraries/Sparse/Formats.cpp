// The functions that take the arrays of a matrix: conversions, sorting and
// sums.

#include "Routines.h"
#include <algorithm>

namespace wavelift::sim::lib::sparse {

Status countNonzeros(Call &C, hipsparseDirection_t Along, Size M, Size N,
                     const void *Traits, In A, In PerLine, In Total) {
  if (M < 0 || N < 0 || !Traits || A.Step < M)
    return Invalid;
  return C.each(1, {A, PerLine}, [=, Sum = C.result(Total)](Size) {
    Matrix Values =
        load(A, Along == HIPSPARSE_DIRECTION_ROW ? Op::Same : Op::Transposed,
             Along == HIPSPARSE_DIRECTION_ROW ? M : N,
             Along == HIPSPARSE_DIRECTION_ROW ? N : M);
    double All = 0;
    storeVector(PerLine, {Values.Rows, 1, false, [&](Size I, Size) {
                            double Count = 0;
                            for (Size J = 0; J < Values.Columns; ++J)
                              Count += Values(I, J) != 0.0;
                            All += Count;
                            return Count;
                          }});
    Sum.set(0, All);
  });
}

Status transpose(Call &C, Size M, Size N, Size Count, In Values, In Offsets,
                 In Columns, In NewValues, In NewOffsets, In Rows,
                 hipsparseAction_t WithValues, int Base) {
  if (M < 0 || N < 0 || Count < 0)
    return Invalid;
  return C.each(M * N, {Offsets, NewOffsets}, [=](Size) {
    SparseOperand From{M,
                       N,
                       Count,
                       Offsets,
                       Columns,
                       Values,
                       Compressed::Rows,
                       {.Base = Base}};
    Entries All = WithValues ? loadEntries(From) : loadPattern(From);
    sortByColumns(All);
    storePattern(
        {M, N, Count, Rows, NewOffsets, {}, Compressed::Columns, From.Traits},
        All);
    if (WithValues)
      storeValues(NewValues, All);
  });
}

Status csr2dense(Call &C, Size M, Size N, const void *Traits, In Values,
                 In Offsets, In Columns, In A) {
  if (M < 0 || N < 0 || !Traits || A.Step < M)
    return Invalid;
  return C.each(M * N, {Offsets, A}, [=, Given = traitsOf(Traits)](Size) {
    Size Count = Size(loadVector(Offsets + M, 1)(0).real()) - Given.Base;
    store(A,
          lib::denseOf(loadEntries({M, N, std::max<Size>(Count, 0), Offsets,
                                    Columns, Values, Compressed::Rows, Given}),
                       M, N, isComplex(A.Type)));
  });
}

static Status convertRows(Call &C, Size Count, Size M, int Base, In From,
                          Compressed Old, In To, Compressed New) {
  return Count < 0 || M < 0
             ? Invalid
             : C.each(
                   M, {},
                   [=](Size) {
                     storePattern(
                         {M, 1, Count, To, {}, {}, New, {.Base = Base}},
                         loadPattern(
                             {M, 1, Count, From, {}, {}, Old, {.Base = Base}}));
                   });
}

Status coo2csr(Call &C, In Rows, Size Count, Size M, In Offsets, int Base) {
  return convertRows(C, Count, M, Base, Rows, Compressed::Neither, Offsets,
                     Compressed::Rows);
}

Status csr2coo(Call &C, In Offsets, Size Count, Size M, In Rows, int Base) {
  return convertRows(C, Count, M, Base, Offsets, Compressed::Rows, Rows,
                     Compressed::Neither);
}

/// The permutation goes along as the values.
static Status sort(Call &C, const SparseOperand &A, bool ByColumns) {
  if (A.Rows < 0 || A.Columns < 0 || A.Count < 0)
    return Invalid;
  return C.each(A.Count, {A.RowList, A.ColumnList}, [=](Size) {
    Entries All = A.Values.Data ? loadEntries(A) : loadPattern(A);
    ByColumns ? sortByColumns(All) : sortByRows(All);
    storePattern(A, All);
    if (A.Values.Data)
      storeValues(A.Values, All);
  });
}

Status sortLines(Call &C, Size M, Size N, Size Count, const void *Traits,
                 In Offsets, In Indices, In Order, bool ByColumns) {
  if (!Traits)
    return Invalid;
  return sort(C,
              {M, N, Count, ByColumns ? Indices : Offsets,
               ByColumns ? Offsets : Indices, Order,
               ByColumns ? Compressed::Columns : Compressed::Rows,
               traitsOf(Traits)},
              ByColumns);
}

/// The indices may count from zero or from one.
Status sortEntries(Call &C, Size M, Size N, Size Count, In Rows, In Columns,
                   In Order, bool ByColumns) {
  return sort(C,
              {M + 1, N + 1, Count, Rows, Columns, Order, Compressed::Neither},
              ByColumns);
}

Status countUp(Call &C, Size N, In Order) {
  return N < 0 ? Invalid
               : C.each(
                     N, {Order},
                     [=](Size) {
                       storeVector(Order, {N, 1, false, [](Size I, Size) {
                                             return double(I);
                                           }});
                     });
}

static Entries sumOf(Number Alpha, const Entries &A, Number Beta,
                     const Entries &B) {
  Entries Both, All;
  for (const Entry &Each : A)
    Both.push_back({Each.Row, Each.Column, times(Alpha, Each.Value)});
  for (const Entry &Each : B)
    Both.push_back({Each.Row, Each.Column, times(Beta, Each.Value)});
  sortByRows(Both);
  for (const Entry &Each : Both)
    if (!All.empty() && All.back().Row == Each.Row &&
        All.back().Column == Each.Column)
      All.back().Value += Each.Value;
    else
      All.push_back(Each);
  return All;
}

Status countSum(Call &C, Size M, Size N, const void *OfA, Size CountA, In RowsA,
                In ColumnsA, const void *OfB, Size CountB, In RowsB,
                In ColumnsB, const void *OfSum, In Rows, In Total, In) {
  if (std::min({M, N, CountA, CountB}) < 0 || !OfA || !OfB || !OfSum)
    return Invalid;
  SparseOperand A = csr(M, N, CountA, OfA, {}, RowsA, ColumnsA),
                B = csr(M, N, CountB, OfB, {}, RowsB, ColumnsB);
  return C.each(1, {Rows},
                [=, Out = csr(M, N, 0, OfSum, {}, Rows, {}),
                 Count = C.result(Total)](Size) {
                  Entries All = sumOf(0, loadPattern(A), 0, loadPattern(B));
                  storePattern(Out, All);
                  Count.set(0, double(All.size()));
                });
}

Status add(Call &C, Size M, Size N, Factor Alpha, const void *OfA, Size CountA,
           In ValuesA, In RowsA, In ColumnsA, Factor Beta, const void *OfB,
           Size CountB, In ValuesB, In RowsB, In ColumnsB, const void *OfSum,
           In Values, In Rows, In Columns) {
  if (std::min({M, N, CountA, CountB}) < 0 || !OfA || !OfB || !OfSum)
    return Invalid;
  SparseOperand A = csr(M, N, CountA, OfA, ValuesA, RowsA, ColumnsA),
                B = csr(M, N, CountB, OfB, ValuesB, RowsB, ColumnsB);
  return C.each(M * N, {Rows},
                [=, Out = csr(M, N, 0, OfSum, Values, Rows, Columns)](Size) {
                  Entries All =
                      sumOf(Alpha(), loadEntries(A), Beta(), loadEntries(B));
                  storePattern(Out, All);
                  storeValues(Values, All);
                });
}

} // namespace wavelift::sim::lib::sparse
