// The generic interface: products, triangular systems and conversions.

#include "Routines.h"
#include <algorithm>
#include <map>

namespace wavelift::sim::lib::sparse {

static Op opOf(Call &C, hipsparseOperation_t How) {
  C.refuse(unsigned(How) <= HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? Ok
                                                                    : Invalid);
  return Op(How);
}

template <class T> static std::pair<Size, Size> sizeOf(const T &A, Op How) {
  return How == Op::Same ? std::pair(A.Rows, A.Columns)
                         : std::pair(A.Columns, A.Rows);
}

/// Whether `op(A) op(B)` has the size of \p Out.
template <class L, class R, class T>
static bool agree(const L &A, Op OfA, const R &B, Op OfB, const T &Out) {
  auto [M, K] = sizeOf(A, OfA);
  return std::pair(K, Out.Columns) == sizeOf(B, OfB) && M == Out.Rows;
}

Status multiply(Call &C, hipsparseOperation_t HowA, hipsparseOperation_t HowB,
                Factor Alpha, SparseHandle Left, const void *Right, Factor Beta,
                const void *Result) {
  if (!Left || !Right || !Result)
    return Invalid;
  Op OfA = opOf(C, HowA), OfB = opOf(C, HowB);
  SparseOperand A = Left->At;
  Dense B = denseOf(Right), Out = denseOf(Result);
  if (!agree(A, OfA, B, OfB, Out))
    return Invalid;
  if (Out.At.Type != C.ScalarType || C.ScalarType == HIP_R_16F ||
      C.ScalarType == HIP_R_16BF)
    return NotSupported;
  C.Count = Out.Count;
  return C.each(Out.Rows * Out.Columns, {Out.At}, [=](Size I) {
    auto Term = [&] {
      Matrix X = apply(OfB, B.read(I)),
             Y(Out.Rows, Out.Columns, isComplex(Out.At.Type));
      Entries All = loadEntries(A[I], OfA);
      for (Size J = 0; J < Y.Columns; ++J)
        for (const Entry &Each : All)
          Y.set(Each.Row, J,
                Y(Each.Row, J) + times(Each.Value, X(Each.Column, J)));
      return Y;
    };
    Out.write(I, blend(
                     Alpha(), Term, Beta(), [&] { return Out.read(I); },
                     Out.Rows, Out.Columns));
  });
}

Status multiply(Call &C, hipsparseOperation_t How, Factor Alpha, SparseHandle A,
                const void *X, Factor Beta, const void *Y) {
  return multiply(C, How, HIPSPARSE_OPERATION_NON_TRANSPOSE, Alpha, A, X, Beta,
                  Y);
}

Status sample(Call &C, hipsparseOperation_t HowA, hipsparseOperation_t HowB,
              Factor Alpha, const void *Left, const void *Right, Factor Beta,
              SparseHandle Result) {
  Op OfA = opOf(C, HowA), OfB = opOf(C, HowB);
  if (!Left || !Right || !Result ||
      !agree(denseOf(Left), OfA, denseOf(Right), OfB, Result->At))
    return Invalid;
  // ROCm has no batches of these.
  if (Result->Count != 1)
    return NotSupported;
  return C.each(
      Result->At.Count, {},
      [=, A = denseOf(Left), B = denseOf(Right), Out = Result->At](Size) {
        Matrix X = apply(OfA, A.read(0)), Y = apply(OfB, B.read(0));
        Entries All = Beta() == 0.0 ? loadPattern(Out) : loadEntries(Out);
        for (Entry &Each : All) {
          Number Sum = 0;
          for (Size K = 0; K < X.Columns; ++K)
            Sum += times(X(Each.Row, K), Y(K, Each.Column));
          Each.Value = times(Alpha(), Sum) + times(Beta(), Each.Value);
        }
        storeValues(Out.Values, All);
      });
}

Status analyse(Call &, hipsparseOperation_t, Factor, SparseHandle A,
               const void *X, const void *Y, void *Plan) {
  if (!A || !X || !Y || !Plan)
    return Invalid;
  *static_cast<bool *>(Plan) = true;
  return A->At.Form == Compressed::Columns ? NotSupported : Ok;
}

Status analyse(Call &C, hipsparseOperation_t How, hipsparseOperation_t,
               Factor Alpha, SparseHandle A, const void *B, const void *X,
               void *Plan) {
  return analyse(C, How, Alpha, A, B, X, Plan);
}

/// Entries outside the triangle are ignored.
static void substitute(const SparseOperand &A, Op How, Matrix &X) {
  bool IsUpper = A.Traits.IsUpper != (How != Op::Same);
  Entries All = loadEntries(A, How);
  sortByRows(All);
  if (IsUpper)
    std::ranges::reverse(All);
  for (Size J = 0; J < X.Columns; ++J)
    for (const Entry &Each : All)
      if (Each.Row == Each.Column && !A.Traits.IsUnit)
        X.set(Each.Row, J, X(Each.Row, J) / Each.Value);
      else if (IsUpper ? Each.Column > Each.Row : Each.Column < Each.Row)
        X.set(Each.Row, J,
              X(Each.Row, J) - times(Each.Value, X(Each.Column, J)));
}

Status solve(Call &C, hipsparseOperation_t HowA, hipsparseOperation_t HowB,
             Factor Alpha, SparseHandle Triangle, const void *Sides,
             const void *Result, void *Plan) {
  Op OfA = opOf(C, HowA), OfB = opOf(C, HowB);
  if (!Triangle || !Sides || !Result || !Plan || !*static_cast<bool *>(Plan) ||
      Triangle->At.Rows != Triangle->At.Columns ||
      !agree(Triangle->At, OfA, denseOf(Sides), OfB, denseOf(Result)))
    return Invalid;
  return C.each(
      Triangle->At.Rows, {},
      [=, A = Triangle->At, B = denseOf(Sides), Out = denseOf(Result)](Size) {
        Matrix X = scaled(Alpha(), apply(OfB, B.read(0)));
        substitute(A, OfA, X);
        Out.write(0, X);
      });
}

Status solve(Call &C, hipsparseOperation_t How, Factor Alpha, SparseHandle A,
             const void *X, const void *Y, void *Plan) {
  return solve(C, How, HIPSPARSE_OPERATION_NON_TRANSPOSE, Alpha, A, X, Y, Plan);
}

static Entries productOf(const SparseOperand &A, const SparseOperand &B,
                         bool WithValues) {
  std::vector<Entries> Lines(B.Rows);
  for (const Entry &Each : WithValues ? loadEntries(B) : loadPattern(B))
    Lines[Each.Row].push_back(Each);
  std::vector<std::map<Size, Number>> Sums(A.Rows);
  for (const Entry &Left : WithValues ? loadEntries(A) : loadPattern(A))
    for (const Entry &Right : Lines[Left.Column])
      Sums[Left.Row][Right.Column] += times(Left.Value, Right.Value);
  Entries All;
  for (Size Row = 0; Row < A.Rows; ++Row)
    for (auto [Column, Value] : Sums[Row])
      All.push_back({Row, Column, Value});
  return All;
}

Status countProduct(Call &C, hipsparseOperation_t HowA,
                    hipsparseOperation_t HowB, SparseHandle A, SparseHandle B,
                    hipsparseSpMatDescr_t Out) {
  if (!A || !B || !Out || !agree(A->At, Op::Same, B->At, Op::Same, Out->At))
    return Invalid;
  if (HowA || HowB || A->At.Form != Compressed::Rows ||
      B->At.Form != Compressed::Rows)
    return NotSupported;
  C.HostWaits = true;
  return C.each(1, {}, [=](Size) {
    Out->At.Count = productOf(A->At, B->At, false).size();
  });
}

Status copyProduct(Call &C, hipsparseOperation_t, hipsparseOperation_t,
                   Factor Alpha, SparseHandle Left, SparseHandle Right, Factor,
                   SparseHandle Result, void *Plan) {
  if (!Left || !Right || !Result || !Plan)
    return Invalid;
  return C.each(1, {Result->At.RowList},
                [=, A = Left->At, B = Right->At, Out = Result->At](Size) {
                  Entries All = productOf(A, B, true);
                  for (Entry &Each : All)
                    Each.Value = times(Alpha(), Each.Value);
                  storePattern(Out, All);
                  storeValues(Out.Values, All);
                });
}

Status toDense(Call &C, SparseHandle From, const void *To) {
  if (!From || !To ||
      sizeOf(From->At, Op::Same) != sizeOf(denseOf(To), Op::Same))
    return Invalid;
  return C.each(From->At.Rows * From->At.Columns, {denseOf(To).At},
                [A = From->At, Out = denseOf(To)](Size) {
                  Out.write(0, lib::denseOf(loadEntries(A), A.Rows, A.Columns,
                                            isComplex(A.Values.Type)));
                });
}

/// The first step counts the entries, and writes the offsets if there are any.
Status toSparse(Call &C, const void *From, hipsparseSpMatDescr_t To,
                bool IsLastStep) {
  if (!From || !To ||
      sizeOf(To->At, Op::Same) != sizeOf(denseOf(From), Op::Same))
    return Invalid;
  C.HostWaits = !IsLastStep;
  return C.each(1, {denseOf(From).At},
                [=, A = denseOf(From), Out = To->At](Size) {
                  Matrix Values = A.read(0);
                  Entries All;
                  for (Size J = 0; J < A.Columns; ++J)
                    for (Size I = 0; I < A.Rows; ++I)
                      if (Values(I, J) != 0.0)
                        All.push_back({I, J, Values(I, J)});
                  if (Out.Form != Compressed::Columns)
                    sortByRows(All);
                  storePattern(IsLastStep ? Out : offsetsOf(Out), All);
                  if (IsLastStep)
                    storeValues(Out.Values, All);
                  else
                    To->At.Count = All.size();
                });
}

} // namespace wavelift::sim::lib::sparse
