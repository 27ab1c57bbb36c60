// What the threads that fail a guard may still evaluate. They skip the guarded
// statements, so the variables that those set are stale in them:
//
//   if (active) x = in[i];
//   y = 100 / x;             // not safe: x may be 0 in an idle thread

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_IDLETHREADS_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_IDLETHREADS_H

#include "EditLog.h"

namespace wavelift::guards {

/// Where in the function the rewrite is.
struct Nesting {
  /// The outermost statement that the guard has moved into.
  const Node *Region = nullptr;
  /// The statement that the innermost guard is for, if not the whole region.
  const Node *Scope = nullptr;
  /// How many branches have become guards inside the innermost loop.
  unsigned OpenBranches = 0;
  /// The variables that steer the loops around the current statement.
  std::vector<const Variable *> Counters;
};

class IdleThreads {
public:
  explicit IdleThreads(FunctionRewriter &All);

  /// Whether idle threads may evaluate it, and get what the others get.
  bool isSteady(const Node *Expression) const;
  void markStale(const Node &Statement);
  /// What a guarded statement changes is stale before it too, in the next trip.
  void markStaleAcrossTrips(const Node &Loop);
  bool isUsedAfter(const Variable &Var, const Node &Statement) const;
  /// Whether it matters what idle threads leave in a variable.
  bool outlivesRegion(const Variable &Var, const Guard &G) const;
  /// Whether idle threads may run the first or the third part of a `for`.
  bool isSteadyUpdate(const Node *Part, const Guard &G) const;
  /// A divisor may be zero in just the threads that a guard kept away, and the
  /// compiler takes it that no thread divides by zero.
  bool isSafeWhenIdle(const Node *Expression, bool AsAddress = false) const;
  void markStale(const Variable &Var) { Stale.insert(&Var); }
  Nesting &nesting() { return Nest; }

private:
  bool isStale(const Node *Expression) const;

  const Program &Code;
  const Function &In;
  Nesting Nest;
  llvm::DenseSet<const Variable *> Stale;
  /// Whether a guarded statement has stored to something that it does not name.
  bool IsMemoryStale = false;
};

} // namespace wavelift::guards

#endif
