// Moves a guard past a call, into the helper that holds the barrier:
//
//   if (t < 32) sum(s, t);    ==>    sum(s, t, t < 32);

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_CALLMOVER_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_CALLMOVER_H

#include "EditLog.h"

namespace wavelift::guards {

class CallMover {
public:
  explicit CallMover(FunctionRewriter &All);

  /// A simple statement that is a barrier, or that calls a helper with one.
  Lines emitCall(const Item &Each, const Guard &G);

private:
  std::optional<Guard> restate(const Guard &G, const Node &Call,
                               const Function &Callee);
  std::vector<Edit> passGuard(const Node &Call, const Guard &G);

  const Program &Code;
  const Rewrite &Wanted;
  const Function &In;
  EditLog &Log;
  GuardText &Writer;
  IdleThreads &Idle;
  GuardedHelpers &Helpers;
};

} // namespace wavelift::guards

#endif
