// Says whether steps may be narrowed. Each question takes two runs of the whole
// kernel, so a function that has many tails has them tried together.

#ifndef WAVELIFT_LIB_BARRIERS_NARROWINGJUDGE_H
#define WAVELIFT_LIB_BARRIERS_NARROWINGJUDGE_H

#include "wavelift/Barriers/RaceRepair.h"

namespace wavelift {

class NarrowingJudge {
public:
  explicit NarrowingJudge(const Program &Code) : Code(Code) {}

  /// Until tryTogether has been called, it allows everything.
  bool allows(const Narrowings &Guards);
  bool hasBeenAsked() const { return WasAsked; }
  /// Takes the repairs that were planned so far, which must then be redone.
  void tryTogether(llvm::ArrayRef<RaceRepair> Drafts);

private:
  void allowIfRight(llvm::ArrayRef<const Narrowings *> All);

  const Program &Code;
  bool IsDrafting = true, WasAsked = false;
  /// Each by all of its statements.
  llvm::DenseMap<const Node *, Narrowings> Allowed;
};

} // namespace wavelift

#endif
