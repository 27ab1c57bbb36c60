// What can be said of an expression from the variables that it reads.

#ifndef WAVELIFT_LIB_BARRIERS_DEFINITIONS_H
#define WAVELIFT_LIB_BARRIERS_DEFINITIONS_H

#include "wavelift/Analysis/Effects.h"

namespace wavelift::guards {

class Definitions {
public:
  Definitions(const Program &Code, const Function &In) : Code(Code), In(In) {}

  /// Whether all threads of a block get one value, at any time.
  bool isUniform(const Node *N) const;
  /// Whether a harmless expression is shown to keep its value while \p Region
  /// runs. Shared memory is not looked at.
  bool isInvariant(const Node *Expression, const Node *Region) const;
  /// Whether the code may store to a variable without naming it, or to a
  /// member, a global or what a reference is bound to.
  bool storesIndirectly(const Node *Region) const;
  /// Whether the expression reads anything that such a store may change.
  bool isExposed(const Node *Expression) const;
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
