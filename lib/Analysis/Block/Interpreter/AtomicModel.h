// What atomics do, be they functions, builtins or methods of an atomic object.
// Those whose result is used may be how a thread waits for another.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_ATOMICMODEL_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_ATOMICMODEL_H

#include "State/RunContext.h"
#include "wavelift/ApiMap/Intrinsics.h"

namespace wavelift::lockstep {

class AtomicModel {
public:
  explicit AtomicModel(Interpreter &All);

  Value call(const Node &Call);
  /// An assignment to an atomic object, or its increment.
  Value assign(const Node &N, const Value &New);
  /// The conversion of an atomic object to its value.
  Value read(const Node &Cast);
  /// The loads, stores and updates of a piece of PTX through which threads may
  /// signal. Gives whether it polls.
  bool signalFromAsm(const Node &Asm, llvm::ArrayRef<Value> Inputs);

private:
  Value placeOf(const Node &Object);
  Value perform(const Node &At, Intrinsic::Operation Does, const Value &Where,
                llvm::ArrayRef<Value> Operands);

  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  SharedMemory &Shared;
  Contents &Data;
  Memory &Store;
  Expressions &Evaluator;
};

} // namespace wavelift::lockstep

#endif
