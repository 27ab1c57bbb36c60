// Runs statements other than loops, and takes each jump to its target.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATEMENTS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATEMENTS_H

#include "State/ControlFlow.h"

namespace wavelift::lockstep {

class Statements {
public:
  explicit Statements(Interpreter &All);

  void runBody(const Function &F);
  void execute(const Node *Statement);
  void executeBare(const Node &S);
  /// The loops and switches around the current statement, innermost last.
  auto &enclosing() { return Enclosing; }

private:
  void executeBlock(const Node &Block);
  void executeSwitch(const Node &Switch);
  void executeReturn(const Node &Return);
  void executeGoto(const Node &Goto);

  const Scenario &Setting;
  const Narrowings *const Guards;
  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  Expressions &Evaluator;
  Loops &Looper;
  ToolkitModel &Toolkit;
  llvm::SmallVector<std::pair<const Node *, Exits *>> Enclosing;
  /// The innermost switch; it has no Body if all threads take one case.
  struct {
    const Node *Body = nullptr;
    size_t Depth = 0;
    Value Selector;
  } Split;
};

} // namespace wavelift::lockstep

#endif
