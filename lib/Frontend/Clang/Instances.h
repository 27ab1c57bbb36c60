// Spares Clang the instances of device functions that would show nothing new.
//
// A dispatcher such as `switch (Format) { case A: return loadA<Format, N>; ...`
// names every loader for every Format, though one case is alive in each. An
// instance that only dead code names is left out if it has a sibling: one that
// differs only in numbers. The sibling has the same types, and so the same
// facts and errors, and the dead code is lowered as if it named that.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_INSTANCES_H
#define WAVELIFT_LIB_FRONTEND_CLANG_INSTANCES_H

#include "Locations.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace clang {
class Sema;
} // namespace clang

namespace wavelift {

class Instances {
public:
  /// With \p AllAreDead, as in the host's pass, no device code runs at all.
  Instances(clang::Sema &Actions, Locations &Places, bool AllAreDead)
      : Actions(Actions), Places(Places), AllAreDead(AllAreDead) {}

  /// Call this when Clang has made an instance, before it makes those that the
  /// new one names.
  void review(const clang::FunctionDecl &Made);
  /// Makes those that were left out, but that live code names after all.
  void complete();
  /// The instance that stands for \p F, or \p F itself.
  const clang::FunctionDecl *standInFor(const clang::FunctionDecl *F) const;

private:
  const clang::FunctionDecl *siblingOf(const clang::FunctionDecl &F);

  clang::Sema &Actions;
  Locations &Places;
  const bool AllAreDead;
  /// The first instance of each template with each list of types.
  std::map<llvm::FoldingSetNodeID, const clang::FunctionDecl *> Firsts;
  /// Each has its sibling.
  llvm::MapVector<const clang::FunctionDecl *, const clang::FunctionDecl *>
      LeftOut;
  llvm::DenseSet<const clang::Stmt *> DeadUses;
};

} // namespace wavelift

#endif
