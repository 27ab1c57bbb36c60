// The helpers that a guard has moved into. One restates the guard if all its
// callers have the same, and otherwise gains a parameter `bool active = true`.

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_GUARDEDHELPERS_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_GUARDEDHELPERS_H

#include "EditLog.h"

namespace wavelift::guards {

class GuardedHelpers {
public:
  explicit GuardedHelpers(EditLog &Log) : Code(Log.Code), Log(Log) {}

  /// Rewrites a helper under a guard in its own terms, or under a new parameter
  /// if \p G is empty. Returns whether it has gained the parameter.
  bool rewriteHelper(const Function &F, Guard G,
                     const llvm::DenseSet<const Variable *> &Stale);
  /// Those that have gained a parameter, by their names' places.
  std::set<Range> guardedHelpers() const;

private:
  struct Helper {
    std::string GuardText;
    bool TakesGuard = false;
  };

  void addParameter(const Function &F, const std::string &Name);

  const Program &Code;
  EditLog &Log;
  std::map<Range, Helper> Helpers;
  /// Those that are being rewritten, against recursion.
  std::vector<Range> Active;
};

/// The copy of a function that shows all its text: in an instance, the branches
/// that `if constexpr` discards are missing.
const Function &asWritten(const Function &F);

} // namespace wavelift::guards

#endif
