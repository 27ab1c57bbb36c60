// Which threads are active, and how their paths part and join. It knows nothing
// of the kinds of statement, and evaluates no expression.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_CONTROLFLOW_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_CONTROLFLOW_H

#include "RunContext.h"

namespace wavelift::lockstep {

/// The threads that are on one path, and what they know.
struct State {
  /// The path condition of each thread.
  Value Active = known(0);
  /// The local variables of all active calls; null if out of scope.
  std::vector<Value> Slots;
  Assumptions Known;
  OpenAccesses Open;

  bool isDead() const { return isNobody(Active); }
};

/// The paths that have left a loop's trip or a switch early.
struct Exits {
  State Broken;
  State Continued;
};

struct PathMark {
  Value Active;
  const Node *Parting = nullptr;
};

/// About the trip that the innermost loop is in.
struct TripFacts {
  /// The threads that started it.
  Value Entered = known(1);
  /// Whether the loop may have ended before it.
  bool IsUnsure = false;
  /// Names the innermost loop whose trip stands for all later ones; else 0.
  uint64_t Later = 0;
};

using Action = llvm::function_ref<void()>;

class ControlFlow {
public:
  explicit ControlFlow(Interpreter &All);

  PathMark mark() const;
  /// Forgets where threads parted, if they are together again since \p Start.
  void reconverge(const PathMark &Start);
  /// The active threads return from the kernel, so no barrier waits for them.
  void exitKernel();
  void passBarrier();
  /// A `return` that may part the threads does so only until the call ends.
  void inCall(Action Body);
  /// A loop's test or a `break` does so until the loop ends.
  void inLoop(const Node &Loop, Action Body);
  /// Moves the active threads to a path that joins later.
  void jump(State &To);
  /// The threads that have jumped to a target join those that are here.
  void arrive(State &Target);
  /// Runs each arm with the threads that take it, and joins the two.
  void branch(const Node &Control, const Value &Condition, Action Then,
              Action Else);
  /// \p IsInto tells in which threads the first path was taken, if that is
  /// known.
  void join(State &Into, State From, Value IsInto = nullptr);
  /// Moves the threads in which a loop's test fails to the path that has \p
  /// Left.
  void leaveLoopUnless(const Node &Loop, const Value &Condition, State &Left);
  /// Records who arrives at a place where a barrier could go.
  void pass(const Node &Statement, Point::Side Side);
  bool isStopped() const { return Run.hasGivenUp() || Now.isDead(); }

  State &now() { return Now; }
  TripFacts &trip() { return Trip; }
  /// The divergent branches that the active threads are in.
  /// The cases of a switch at which threads part are arms, as in a chain of
  /// `else if`. \p Depth is the number of arms around the switch.
  void enterCase(size_t Depth, const Value &Selector);
  void leaveCases(size_t Depth) { Arms.truncate(Depth); }
  const ArmPath &arms() const { return Arms; }
  llvm::ArrayRef<Escape> escapes() const { return Escapes; }
  /// How often a statement has tested a polled value.
  unsigned &polledTests() { return PolledTests; }
  /// The first branch or loop at which threads parted and have not yet met.
  const Node *parting() const { return Parting; }
  /// A hash of the unknown conditions that have been tested.
  uint64_t tested() const { return Tested; }

private:
  Value test(const Node &Control, const Value &Condition);
  bool mayDiverge(const Node &Control, const Value &Truth);
  bool areWarpsWhole() const;
  Arrival arrival();

  const Program &Code;
  const Scenario &Setting;
  const unsigned Threads;
  RunContext &Run;
  /// No arrival is known to be better than this.
  const Arrival BestArrival;

  State Now{known(1)};
  TripFacts Trip;
  ArmPath Arms;
  std::vector<Escape> Escapes;
  unsigned PolledTests = 0;
  unsigned BranchCount = 0;
  const Node *Parting = nullptr;
  uint64_t Tested = 0;
  /// The threads that have not returned from the kernel, and those that may
  /// have.
  Value Alive = known(1);
  LaneSet MayHaveExited;
  /// What areWarpsWhole said last, and of which threads.
  struct {
    Value Active;
    bool AreWhole = false;
  } Judged;
  /// How many enclosing branches would diverge if the block's shape were not as
  /// guessed, or if a polled value changed; and the targets of the earlier
  /// jumps that would.
  unsigned MaybeDivergent = 0;
  llvm::SmallVector<const Node *, 2> MaybeSkippedTo;
};

} // namespace wavelift::lockstep

#endif
