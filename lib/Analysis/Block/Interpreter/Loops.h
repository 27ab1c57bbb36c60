// Chooses which trips of a loop to run, and runs them.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_LOOPS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_LOOPS_H

#include "State/RunContext.h"

namespace wavelift::lockstep {

struct LoopRun;

class Loops {
public:
  explicit Loops(Interpreter &All);

  void executeLoop(const Node &Loop);

private:
  void leaveUnless(LoopRun &Running, const Node *Condition);
  void bindElement(LoopRun &Running);
  void runTrip(LoopRun &Running);
  bool hasRunEnough(const LoopRun &Running) const;
  bool waitsForOthers(LoopRun &Running);
  void skipAhead(const LoopRun &Running, llvm::ArrayRef<Value> From,
                 int64_t Trips);
  int64_t countRemainingTrips(const LoopRun &Running,
                              llvm::ArrayRef<Value> From);
  void runDistantTrips(LoopRun &Running);
  void runLaterTrip(LoopRun &Running);
  void sampleTreeSize(const Node &Loop);
  void runOneTrip(LoopRun &Running);
  void runTrips(LoopRun &Running, bool Repeats);

  const Program &Code;
  const Narrowings *const Guards;
  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  SharedMemory &Shared;
  Memory &Store;
  Expressions &Evaluator;
  Statements &Executor;
  LibraryModel &Library;
};

} // namespace wavelift::lockstep

#endif
