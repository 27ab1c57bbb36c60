// The parts of the proof. Down to Memory, each uses only those before it. The
// rest walk the syntax, and call each other as that nests.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_PROVER_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_PROVER_H

#include "Arithmetic.h"
#include "Branching.h"
#include "Calls.h"
#include "Expressions.h"
#include "Loops.h"
#include "Memory.h"
#include "ProofContext.h"
#include "Reductions.h"
#include "Statements.h"
#include "WarpIntrinsics.h"
#include "Width/WarpCalls.h"

namespace wavelift::width {

struct Prover {
  Prover(const Program &Code, const Function &Kernel, const LaunchShape &Shape)
      : Kernel(Kernel), Context(Code, Shape) {}

  const Function &Kernel;
  ProofContext Context;
  Arithmetic Values{*this};
  Reductions Reducer{*this};
  Memory Store{*this};
  Branching Branches{*this};
  Expressions Evaluator{*this};
  Statements Executor{*this};
  Loops Looper{*this};
  Calls Caller{*this};
  WarpIntrinsics Warp{*this};
};

} // namespace wavelift::width

#endif
