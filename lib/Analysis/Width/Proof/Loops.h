// Runs a loop on values that stand for any trip. Two kinds may depend on the
// width. One deals items out to the lanes, and the other is a reduction:
//
//   for (int i = lane; i < n; i += warpSize) sum += x[i];
//   for (int d = warpSize / 2; d > 0; d /= 2) sum += shfl(sum, d);

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_LOOPS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_LOOPS_H

#include "ProofContext.h"

namespace wavelift::width {

/// What a loop's trips have in common.
struct Trips {
  /// The team that shares them.
  Team Among = Team::None;
  bool CountWarps = false;
  /// Whether they take the items that an earlier loop has left.
  bool GoOn = false;
  /// The variables that carry something from one to the next.
  std::vector<const Variable *> Gatherers;
  /// What each of them holds before the first.
  std::vector<Value> Starts;
};

class Loops {
public:
  explicit Loops(Prover &All);

  /// Runs a loop over all the powers of two below the warp size, in either
  /// order.
  bool reduceAcrossLanes(const Node &Loop);
  void loop(const Node &N, const Node *Condition, const Node *Step,
            const Node &Body);

private:
  Polynomial strideOf(const Node &Target, const Node &Loop,
                      llvm::ArrayRef<const Node *> Updates);
  Team distribute(Polynomial &Counter, const Polynomial &Stride);
  Trips enterLoop(const Node &Loop, const Node *Condition,
                  llvm::ArrayRef<const Node *> Updates);
  void startGathering(const Trips &Loop, const Value &Partial,
                      const Node &Where, const Node *Condition,
                      llvm::ArrayRef<const Node *> Updates);
  void finishGathering(Value &Gathered, const Trips &Loop, const Node &Where);

  const LaunchShape &Shape;
  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
  Reductions &Reducer;
  Branching &Branches;
  Expressions &Evaluator;
  Statements &Executor;
  WarpIntrinsics &Warp;
};

} // namespace wavelift::width

#endif
