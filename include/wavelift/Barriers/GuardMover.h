// Rewrites code that only some threads run so that all threads pass through it,
// and the others do nothing but wait at its barriers:
//
//   if (tid < 32) {               if (tid < 32) first();
//     first();                    __syncthreads();
//     /* barrier */       ==>     if (tid < 32) second();
//     second();
//   }
//
// The guard moves into blocks, branches, loops and helpers as far as barriers
// require. Each thread still does what it did, in the same order. Code in which
// that is not certain is declined.

#ifndef WAVELIFT_BARRIERS_GUARDMOVER_H
#define WAVELIFT_BARRIERS_GUARDMOVER_H

#include "wavelift/Barriers/Rewrite.h"

namespace wavelift {

class GuardMover {
public:
  GuardMover(const Program &Code, TextReader Read, const Rewrite &Wanted);
  ~GuardMover();

  /// Rewrites a statement that all threads reach.
  void rewrite(const Node &Statement);
  /// Rewrites what needs it in a function's body.
  void rewriteBody(const Function &F, bool TakesGuard);
  /// Inserts the barriers that no rewritten region holds, and gives all edits.
  /// None if anything was declined.
  std::optional<std::vector<Edit>> finish();

  /// The helpers that have gained a parameter, by their names' places.
  std::set<Range> guardedHelpers() const;
  /// The names that are taken in each function, with those that it declares.
  const std::map<Range, std::set<std::string>> &takenNames() const;
  /// The wanted barriers that the rewritten regions hold.
  const std::set<WrittenPoint> &written() const;
  /// What was declined first, and why.
  const Note &obstacle() const;

private:
  struct Parts;
  std::unique_ptr<Parts> Own;
};

} // namespace wavelift

#endif
