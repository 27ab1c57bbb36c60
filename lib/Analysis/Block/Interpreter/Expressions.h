// Gives the value of an expression in all threads, or the address of the object
// that it designates, and carries out its side effects.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_EXPRESSIONS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_EXPRESSIONS_H

#include "State/RunContext.h"

namespace wavelift::lockstep {

class Expressions {
public:
  explicit Expressions(Interpreter &All);

  Value evaluate(const Node *N);
  Value evaluateBuiltin(const Node &N);
  void declare(const Node &Declare);
  Value addressOf(const Node &N);
  /// The function that a pointer's value stands for, if any.
  const Function *functionAt(int64_t Id) const {
    return FunctionPointers.lookup(Id);
  }

private:
  Value valueOfLocal(const Node &N);
  Value evaluateBare(const Node &N);
  Value evaluateOther(const Node &N);
  Value evaluateUnary(const Node &N);
  Value evaluateChoice(const Node &N, bool WantsAddress);
  Value evaluateCast(const Node &N);
  Value evaluateList(const Node &N);
  void noteDivisor(Operator Op, const Value &Left, const Value &Right);
  Value operate(const Node &N, const Value &Left, const Value &Right);
  Value assign(const Node &N);
  std::optional<double> numberOf(const Node &N);
  Value evaluateFromNumbers(const Node &N);
  Value addressOfVariable(const Variable &Var);
  Value addressOfElement(const Node &Index);

  const Program &Code;
  const Scenario &Setting;
  const unsigned Threads;
  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  SharedMemory &Shared;
  Memory &Store;
  Statements &Executor;
  Calls &Caller;
  LibraryModel &Library;
  AtomicModel &Atomics;
  llvm::DenseMap<int64_t, const Function *> FunctionPointers;
  llvm::StringMap<Value> Builtins;
};

} // namespace wavelift::lockstep

#endif
