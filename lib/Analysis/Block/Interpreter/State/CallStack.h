// The active calls, and the slots of their variables. A slot's contents belong
// to the current path, so that each arm of a branch has its own.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_CALLSTACK_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_CALLSTACK_H

#include "ControlFlow.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>

namespace wavelift::lockstep {

struct Frame {
  const Function *Running = nullptr;
  unsigned FirstSlot = 0;
  Value This;
  llvm::SmallDenseMap<const void *, unsigned, 8> SlotOf = decltype(SlotOf)();
  State Returned;
  /// Threads that have jumped ahead, by their Label or Case.
  std::map<const Node *, State> Waiting;
};

class CallStack {
public:
  explicit CallStack(Interpreter &All);

  Value self() const;
  /// \p Call is null for the root.
  void enter(const Function &F, Value This, const Node *Call);
  void leave();
  /// The innermost frame's slot for a Variable, a Node's temporary or the
  /// Function's result.
  unsigned slotFor(const void *Key);
  /// A lambda refers to the variables of a function further down the stack.
  std::optional<unsigned> findSlot(const Variable &Var) const;
  Value &slot(unsigned Index);
  Value addressOfSlot(unsigned Index) const;
  Value addressOfCopy(Value Contents);
  Value temporary(const Node &N, Value Contents);
  Frame &frame() { return Frames.back(); }
  const std::deque<Frame> &frames() const { return Frames; }
  /// From the outermost in.
  const llvm::SmallVector<const Node *, 2> &calls() const { return Calls; }
  unsigned slotCount() const { return SlotCount; }

private:
  ControlFlow &Flow;
  std::deque<Frame> Frames;
  llvm::SmallVector<const Node *, 2> Calls;
  unsigned SlotCount = 0;
};

} // namespace wavelift::lockstep

#endif
