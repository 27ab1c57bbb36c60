// What the toolkit's functions do: barriers, warp intrinsics, atomics,
// cooperative groups and CUB.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_TOOLKITMODEL_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_TOOLKITMODEL_H

#include "State/RunContext.h"
#include "wavelift/ApiMap/Intrinsics.h"

namespace wavelift::lockstep {

class ToolkitModel {
public:
  explicit ToolkitModel(Interpreter &All);

  void executeAsm(const Node &Asm);
  Value callToolkit(const Node &Call);

private:
  unsigned warpWidth(const Node &Call);
  Value acrossGroups(unsigned Width, const Node &Call, const Value &Operand);
  Value shuffle(const Node &Call, llvm::ArrayRef<Value> Operands);
  void meet(const Node &Call, const Value &Mask);
  Value maskOfTiles(unsigned Size) const;
  void waitAtOtherBarrier(const Node &Call, llvm::ArrayRef<Value> Operands);
  void waitInGroups(std::optional<int64_t> Width);
  void noteCollective(const Node &Call, Primitive Kind,
                      llvm::ArrayRef<Value> Operands);
  Value collective(const Node &Call, llvm::ArrayRef<Value> Operands);
  unsigned groupSize(const Node &Group, const Value &Handle) const;
  std::optional<Value> callGroup(const Node &Call,
                                 llvm::ArrayRef<Value> Operands);

  const Program &Code;
  const Scenario &Setting;
  const unsigned Threads;
  RunContext &Run;
  ControlFlow &Flow;
  SharedMemory &Shared;
  Contents &Data;
  Memory &Store;
  Expressions &Evaluator;
  Calls &Caller;
  LibraryModel &Library;
  AtomicModel &Atomics;
  CallStack &Stack;
};

} // namespace wavelift::lockstep

#endif
