// Statements by their text. One edit changes every instance of a template,
// every unit's copy of a header and every expansion of a macro, so a fix must
// suit them all.

#ifndef WAVELIFT_BARRIERS_STATEMENTINDEX_H
#define WAVELIFT_BARRIERS_STATEMENTINDEX_H

#include "wavelift/Analysis/BlockFacts.h"
#include "wavelift/Analysis/Effects.h"

namespace wavelift {

/// Where a statement is edited: in the file, where a macro's use may stand for
/// it, or else in the definition of the macro that it is a part of.
Range ownText(const Node &Statement);

/// The block among whose statements it is listed, with or without `case`
/// labels; null if it is the whole of an arm or a body.
const Node *listOf(const Node &Statement);

/// A point by its text.
using WrittenPoint = std::pair<Range, Point::Side>;
WrittenPoint writtenPointOf(Point Where);

class StatementIndex {
public:
  explicit StatementIndex(const Program &Code);

  /// The statements of device code with the same text, itself included.
  llvm::ArrayRef<const Node *> twinsOf(const Node &Statement) const;
  /// The worst over its twins.
  StatementFacts factsOf(const Node &Statement) const;
  Arrival arrivalAt(Point Where) const {
    return factsOf(*Where.Statement).Arrives[Where.At];
  }
  /// Whether all threads of a block, or of a warp, are shown to come here.
  bool allArrive(Point Where, Arrival Scope) const {
    Arrival Worst = arrivalAt(Where);
    return Worst != Arrival::Never && Worst <= Scope;
  }
  /// Whether a barrier may be written there, if all threads arrive.
  bool canHoldBarrier(Point Where) const;
  const Function &functionOf(const Node &N) const;
  bool hasSeveralCallers(const Node &N) const;
  bool readsShared(const Node *Root) const;
  /// Whether the expression was seen to be a shared slot that is written.
  bool isSharedTarget(const Node &N) const {
    return Facts.SharedWrites.contains(&N);
  }

private:
  const Program &Code;
  const BlockFacts &Facts;
  std::map<std::pair<Range, NodeKind>, std::vector<const Node *>> Twins;
  /// The facts of all twins together, by the first of them.
  llvm::DenseMap<const Node *, StatementFacts> Worst;
  llvm::DenseMap<const Node *, const Function *> Bodies;
};

/// For Program::facts.
inline StatementIndex indexStatements(const Program &Code) {
  return StatementIndex(Code);
}

} // namespace wavelift

#endif
