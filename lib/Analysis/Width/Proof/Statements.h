// Runs statements other than loops.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_STATEMENTS_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_STATEMENTS_H

#include "ProofContext.h"

namespace wavelift::width {

class Statements {
public:
  explicit Statements(Prover &All);

  void execute(const Node *N);

private:
  void branch(const Node &N);
  void select(const Node &N);
  void jump(const Node &N);

  ProofContext &Context;
  Arithmetic &Values;
  Branching &Branches;
  Expressions &Evaluator;
  Loops &Looper;
};

} // namespace wavelift::width

#endif
