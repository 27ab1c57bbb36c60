// Pads a loop over elements, so that all threads make the same trips:
//
//   for (int e = base + threadIdx.z; e < count; e += stride) {
//
//   for (int first = base; first < count; first += stride) {
//     const int e = first + threadIdx.z;
//     const bool active = e < count;
//
// Where the start cannot be split like that, the block votes on each trip.

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_LOOPPADDER_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_LOOPPADDER_H

#include "EditLog.h"

namespace wavelift::guards {

class LoopPadder {
public:
  explicit LoopPadder(FunctionRewriter &All);

  Lines padLoop(const Node &Loop, Guard G);

private:
  std::optional<std::string> uniformHead(const Node &Loop, Lines &Body);
  bool staysFailed(const Node &Loop, const Guard &G) const;
  Lines voteOnTrips(const Node &Loop, const Guard &G);

  const Program &Code;
  const TextReader &Read;
  const Function &In;
  EditLog &Log;
  GuardText &Writer;
  IdleThreads &Idle;
  JumpFlags &Jumper;
  ListMover &Lists;
};

} // namespace wavelift::guards

#endif
