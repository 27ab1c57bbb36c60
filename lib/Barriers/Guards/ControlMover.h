// Moves a guard into a branch or a loop that holds a barrier. A uniform one
// keeps its shape. A divergent branch is opened: its condition joins the guard.
//
//   if (t < 8) {               if (t < 8) first();
//     first();          ==>    __syncthreads();
//     __syncthreads();
//   }

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_CONTROLMOVER_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_CONTROLMOVER_H

#include "EditLog.h"

namespace wavelift::guards {

class ControlMover {
public:
  explicit ControlMover(FunctionRewriter &All);

  Lines emitHolder(const Item &Each, const Guard &G);

private:
  bool mustOpen(const Node &If, const Guard &G) const;
  Lines emitIf(const Node &If, const Guard &G);
  Lines openIf(const Node &If, const Guard &G);
  Lines emitLoop(const Node &Loop, Guard G, Lines Lead);

  const Program &Code;
  const StatementIndex &Index;
  const Rewrite &Wanted;
  const Function &In;
  EditLog &Log;
  GuardText &Writer;
  IdleThreads &Idle;
  JumpFlags &Jumper;
  ListMover &Lists;
  LoopPadder &Padder;
  StepSplitter &Steps;
  CallMover &Callers;
};

} // namespace wavelift::guards

#endif
