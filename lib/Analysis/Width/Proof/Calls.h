// Inlines helpers, and checks atomics and the toolkit's other functions.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_CALLS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_CALLS_H

#include "ProofContext.h"

namespace wavelift::width {

class Calls {
public:
  explicit Calls(Prover &All);

  Value call(const Node &N);
  const Function &innermost() const { return *Inlining.back(); }

private:
  Value inlined(const Node &N, const Function &F);
  Value atomic(const Node &N);

  const Program &Code;
  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
  Reductions &Reducer;
  Memory &Store;
  Branching &Branches;
  Expressions &Evaluator;
  Statements &Executor;
  WarpIntrinsics &Warp;
  std::vector<const Function *> Inlining;
};

} // namespace wavelift::width

#endif
