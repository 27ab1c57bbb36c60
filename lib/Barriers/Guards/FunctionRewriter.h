// The parts that move a guard through one function. The first three keep its
// state. The others each rewrite one kind of statement, and call each other as
// statements nest.

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_FUNCTIONREWRITER_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_FUNCTIONREWRITER_H

#include "CallMover.h"
#include "ControlMover.h"
#include "EditLog.h"
#include "GuardText.h"
#include "GuardedHelpers.h"
#include "IdleThreads.h"
#include "JumpFlags.h"
#include "ListMover.h"
#include "LoopPadder.h"
#include "StepSplitter.h"

namespace wavelift::guards {

struct FunctionRewriter {
  /// \p Region is the outermost statement to rewrite, whose text is at \p
  /// Level.
  FunctionRewriter(EditLog &Log, GuardedHelpers &Helpers, const Function &In,
                   const Node &Region, Range Level)
      : Log(Log), Helpers(Helpers), In(In), Level(Level) {
    Idle.nesting().Region = &Region;
  }

  EditLog &Log;
  GuardedHelpers &Helpers;
  const Function &In;
  const Range Level;

  GuardText Writer{*this};
  IdleThreads Idle{*this};
  JumpFlags Jumper{*this};
  ListMover Lists{*this};
  ControlMover Controls{*this};
  LoopPadder Padder{*this};
  StepSplitter Steps{*this};
  CallMover Callers{*this};
};

} // namespace wavelift::guards

#endif
