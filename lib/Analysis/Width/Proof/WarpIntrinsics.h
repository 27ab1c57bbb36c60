// Accepts a warp intrinsic only as a broadcast, a step of a reduction, or a
// vote that is counted or tested, and notes the masks that must be widened.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_WARPINTRINSICS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_WARPINTRINSICS_H

#include "ProofContext.h"

namespace wavelift::width {

class WarpIntrinsics {
public:
  explicit WarpIntrinsics(Prover &All);

  Value warpCall(const Node &N);
  /// What the last shuffle gives once all steps of its reduction are done.
  std::optional<Value> takeReduced() { return std::exchange(Reduced, {}); }

private:
  void widenMask(const Node &Mask);
  void widenBallot(const Node &Ballot);
  Value shuffle(const Node &N, llvm::ArrayRef<const Node *> Operands);

  const Program &Code;
  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
  Reductions &Reducer;
  Expressions &Evaluator;
  Calls &Caller;
  std::optional<Value> Reduced;
};

} // namespace wavelift::width

#endif
