// What can be said of an expression from the local variables that never change.

#ifndef WAVELIFT_LIB_BARRIERS_DEFINITIONS_H
#define WAVELIFT_LIB_BARRIERS_DEFINITIONS_H

#include "wavelift/Analysis/Effects.h"

namespace wavelift::guards {

class Definitions {
public:
  Definitions(const Program &Code, const Function &In) : Code(Code), In(In) {}

  /// Whether all threads of a block get one value, at any time.
  bool isUniform(const Node *N) const;
  bool isNonNegative(const Node *N) const;
  bool hasThreadIndex(const Node *N) const;
  /// The operands of a sum.
  void flatten(const Node *N, llvm::SmallVectorImpl<const Node *> &Terms) const;

private:
  const Node *definitionOf(const Node &Use) const;

  const Program &Code;
  const Function &In;
};

} // namespace wavelift::guards

#endif
