// Mends a step in which threads read the slots that others write. Either only
// the threads that matter take part, or all reads come before all writes:
//
//   if (t < 16) s[t] += s[t + 16];      const auto peer = s[t + 16];
//                                       __syncwarp();
//                                       s[t] += peer;

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_STEPSPLITTER_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_STEPSPLITTER_H

#include "EditLog.h"

namespace wavelift::guards {

class StepSplitter {
public:
  explicit StepSplitter(FunctionRewriter &All);

  Lines emitStep(const Item &Each, const Step &Racing, const Guard &G);

private:
  Lines narrowStep(const Item &Each, const Narrowing &To, Guard G);
  std::optional<Guard> guardOfRead(const Node &Load, const Node &Statement,
                                   Guard G);
  Lines splitStep(const Item &Each, const Step &Racing, const Guard &G);

  const Program &Code;
  const StatementIndex &Index;
  const Rewrite &Wanted;
  EditLog &Log;
  GuardText &Writer;
  IdleThreads &Idle;
};

} // namespace wavelift::guards

#endif
