// Operations on values. A position stays an exact polynomial for as long as it
// can, and must be an item by the time that it becomes data.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_ARITHMETIC_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_ARITHMETIC_H

#include "ProofContext.h"

namespace wavelift::width {

class Arithmetic {
public:
  explicit Arithmetic(Prover &All);

  Value merge(const Value &A, const Value &B);
  void applyTo(Value &Result, const Node &N, Operator Op, const Value &A,
               const Value &B) const;
  void applyTo(Value &Result, const Node &Call,
               llvm::ArrayRef<Value> Operands) const;
  /// An unknown with all that is known of how \p From came about.
  Value fresh(const Value &From);
  /// Turns a position into data, which it must be an item for.
  Value settle(Value Of, const Node &Where);
  Value arithmetic(const Node &N, Operator Op, const Value &A, const Value &B);
  /// The result of an operation on one value, which \p Keeps some Reductions
  /// right.
  Value convert(const Value &From, unsigned Keeps);
  /// An unknown that is the same at every width.
  Value fresh() { return {Algebra.fixed()}; }

private:
  LaneAlgebra &Algebra;
  ProofContext &Context;
};

} // namespace wavelift::width

#endif
