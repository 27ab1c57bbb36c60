// Gives the value of an expression, or a pointer to what it designates.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_EXPRESSIONS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_EXPRESSIONS_H

#include "ProofContext.h"

namespace wavelift::width {

class Expressions {
public:
  explicit Expressions(Prover &All);

  /// A pointer to what the expression designates.
  Value address(const Node &N);
  void write(const Node &Target, const Value &New);
  Value data(const Node &N);
  Value evaluate(const Node &N);

private:
  Value assign(const Node &N);
  Value cast(const Node &N);
  Value unary(const Node &N);
  Value choose(const Node &N);

  const Program &Code;
  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
  Memory &Store;
  Branching &Branches;
  Calls &Caller;
};

} // namespace wavelift::width

#endif
