// Inlines the project's functions and lambdas, and makes the safe assumptions
// about those whose bodies are not in view.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_CALLS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_CALLS_H

#include "State/RunContext.h"
#include "llvm/ADT/MapVector.h"

namespace wavelift::lockstep {

class Calls {
public:
  explicit Calls(Interpreter &All);

  Value call(const Node &Call);
  /// A function without a body may change the variables that it is given the
  /// address of, and returns some function of its operands.
  Value callUnknown(const Node &Call, llvm::ArrayRef<Value> Operands);
  /// A closure's first field is its index in Closures.
  Value makeClosure(const Node &Lambda);

private:
  Value bind(const Node &Argument, const Type *Parameter);
  bool canBeSummedUp(const Function &Callee);
  Value sumUp(const Node &Call, const Function &Callee);
  Value inlineCall(const Node &Call, const Function &Callee);
  void noteHandover(const Node &Call, llvm::ArrayRef<Value> Operands);
  void openClosure(const Value &Object);

  const Program &Code;
  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  SharedMemory &Shared;
  Contents &Data;
  Memory &Store;
  Expressions &Evaluator;
  Statements &Executor;
  ToolkitModel &Toolkit;
  struct Closure {
    Value This;
    llvm::MapVector<const Variable *, Value> Captures;
  };
  std::vector<Closure> Closures;
  llvm::DenseMap<const Function *, bool> Summable;
};

} // namespace wavelift::lockstep

#endif
