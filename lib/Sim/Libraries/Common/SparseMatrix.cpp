#include "SparseMatrix.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <algorithm>

namespace wavelift::sim::lib {

/// One index of each entry. The list is left out where it is null.
static void loadAxis(const Operand &List, bool IsCompressed, Size Lines,
                     Size Base, Entries &All, Size Entry::*Axis) {
  Size Count = All.size();
  if (!List.Data)
    return;
  Matrix Given = loadVector(List, IsCompressed ? Lines + 1 : Count);
  for (Size I = 0; I < Given.Rows; ++I) {
    Size Index = Size(Given(I).real()) - Base;
    if (Index < 0 || Index > (IsCompressed ? Count : Lines - 1) ||
        (IsCompressed && I && Given(I).real() < Given(I - 1).real()))
      stopOutOfBounds("meets the index " + std::to_string(Index + Base) +
                      ", which does not fit the sparse matrix");
    if (!IsCompressed)
      All[I].*Axis = Index;
    for (Size Each = IsCompressed && I ? Size(Given(I - 1).real()) - Base
                                       : Index;
         Each < Index; ++Each)
      All[Each].*Axis = I - 1;
  }
}

Entries loadPattern(const SparseOperand &From) {
  Entries All(From.Count);
  loadAxis(From.RowList, From.Form == Compressed::Rows, From.Rows,
           From.Traits.Base, All, &Entry::Row);
  loadAxis(From.ColumnList, From.Form == Compressed::Columns, From.Columns,
           From.Traits.Base, All, &Entry::Column);
  return All;
}

Entries loadEntries(const SparseOperand &From, Op How) {
  Entries All = loadPattern(From);
  Matrix Values = loadVector(From.Values, From.Count);
  for (Size I = 0; I < From.Count; ++I) {
    All[I].Value = How == Op::Adjoint ? conj(Values(I)) : Values(I);
    if (How != Op::Same)
      std::swap(All[I].Row, All[I].Column);
  }
  return All;
}

static void storeAxis(const Operand &List, bool IsCompressed, Size Lines,
                      Size Base, const Entries &All, Size Entry::*Axis) {
  size_t Before = 0;
  if (List.Data)
    storeVector(List,
                {IsCompressed ? Lines + 1 : Size(All.size()), 1, false,
                 [&](Size I, Size) {
                   while (IsCompressed && Before < All.size() &&
                          All[Before].*Axis < I)
                     ++Before;
                   return double(Base + (IsCompressed ? Before : All[I].*Axis));
                 }});
}

void storePattern(const SparseOperand &To, const Entries &All) {
  storeAxis(To.RowList, To.Form == Compressed::Rows, To.Rows, To.Traits.Base,
            All, &Entry::Row);
  storeAxis(To.ColumnList, To.Form == Compressed::Columns, To.Columns,
            To.Traits.Base, All, &Entry::Column);
}

void storeValues(const Operand &To, const Entries &All) {
  storeVector(To, {Size(All.size()), 1, isComplex(To.Type),
                   [&](Size I, Size) { return All[I].Value; }});
}

void sortByRows(Entries &All) {
  std::ranges::stable_sort(All, {}, [](const Entry &Each) {
    return std::pair(Each.Row, Each.Column);
  });
}

void sortByColumns(Entries &All) {
  std::ranges::stable_sort(All, {}, [](const Entry &Each) {
    return std::pair(Each.Column, Each.Row);
  });
}

Matrix denseOf(const Entries &All, Size Rows, Size Columns, bool IsComplex) {
  Matrix Result(Rows, Columns, IsComplex);
  for (const Entry &Each : All)
    Result.set(Each.Row, Each.Column,
               Result(Each.Row, Each.Column) + Each.Value);
  return Result;
}

} // namespace wavelift::sim::lib
