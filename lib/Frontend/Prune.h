// Keeps a project's trees from repeating what its common headers define.
//
// The first unit to reach a header has all of it, and the later ones only what
// they use. That holds where their preprocessors made the same of the header.

#ifndef WAVELIFT_LIB_FRONTEND_PRUNE_H
#define WAVELIFT_LIB_FRONTEND_PRUNE_H

#include "wavelift/Frontend/Parse.h"
#include "llvm/ADT/DenseSet.h"

namespace wavelift {

/// What a unit made of one of its files.
struct Reading {
  /// Of the tokens that the preprocessor gave for it.
  uint64_t Hash = 0;
  /// Whether some of its functions were left out.
  bool IsAbridged = false;
};
using Readings = std::map<FileId, Reading>;

/// For each job, the files that an earlier one reaches too, in its own order.
std::vector<std::vector<FileId>>
findRepeatedFiles(llvm::ArrayRef<ParseJob> Jobs);

/// Drops the functions in these files that the unit does not use. They then
/// count as skipped.
void pruneUnusedCode(UnitSyntax &Unit, llvm::ArrayRef<FileId> Repeated,
                     Readings &Read);

/// Returns the units that must be parsed again, since they have left out code
/// that no other unit has. Its files are taken out of \p Repeated.
std::vector<size_t>
findLostCode(llvm::ArrayRef<Readings> Read,
             llvm::MutableArrayRef<std::vector<FileId>> Repeated);

} // namespace wavelift

#endif
