// Splits a path at a condition, and joins paths again. A condition shows which
// items are within their limits, and which member of a team is left.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_BRANCHING_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_BRANCHING_H

#include "ProofContext.h"

namespace wavelift::width {

class Branching {
public:
  explicit Branching(Prover &All);

  State join(State A, const State &B);
  /// After a statement, the threads that entered it are together again, except
  /// for those that jumped out.
  void resume(const Path &Before);
  void leave(Exit &To);
  /// Goes on where the condition holds, and returns the state where it does
  /// not.
  State test(const Node &Condition);

private:
  bool comparePosition(const Polynomial &A, Operator Op, const Polynomial &B,
                       State &IfTrue, State &IfFalse);
  void compare(const Node &N, State &IfTrue, State &IfFalse);

  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
  Expressions &Evaluator;
};

} // namespace wavelift::width

#endif
