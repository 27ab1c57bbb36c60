// Runs device code on one abstract block: all threads in lock step, each with
// its own index, and with unknowns for whatever the code does not fix.
//
//   __shared__ int s[64];
//   s[threadIdx.x] = in[i];        // thread 63 writes slot 63
//   out[i] = s[63 - threadIdx.x];  // thread 0 reads it: a race
//
// Each statement runs once for the whole block, on values that have a term for
// each thread. An access stays open until a barrier follows it, and the race
// finder compares each new one with those that are open.
//
// The parts are listed from the bottom up. Those in State/, down to Memory,
// each use only those before them. The rest walk the syntax, and call each
// other as that nests.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_INTERPRETER_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_INTERPRETER_H

#include "AtomicModel.h"
#include "Block/KnownNumbers.h"
#include "Calls.h"
#include "Expressions.h"
#include "LibraryModel.h"
#include "Loops.h"
#include "MatrixModel.h"
#include "State/CallStack.h"
#include "State/Contents.h"
#include "State/ControlFlow.h"
#include "State/KeptPointers.h"
#include "State/Memory.h"
#include "State/RunContext.h"
#include "State/SharedMemory.h"
#include "State/Types.h"
#include "Statements.h"
#include "ToolkitModel.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavelift::lockstep {

struct Interpreter {
  /// With \p Guards, even none, the contents of shared memory are followed too.
  Interpreter(const Program &Code, const Scenario &Setting,
              const Narrowings *Guards = nullptr)
      : Run(Code, Setting, Guards) {}
  RunResult run();

  RunContext Run;
  ControlFlow Flow{*this};
  CallStack Stack{*this};
  SharedMemory Shared{*this};
  Contents Data{*this};
  KeptPointers Pointers{*this};
  Memory Store{*this};
  Expressions Evaluator{*this};
  Statements Executor{*this};
  Loops Looper{*this};
  Calls Caller{*this};
  ToolkitModel Toolkit{*this};
  LibraryModel Library{*this};
  AtomicModel Atomics{*this};
  MatrixModel Matrices{*this};

private:
  void bindRootParameters();
  void leaveRoot();
};

} // namespace wavelift::lockstep

#endif
