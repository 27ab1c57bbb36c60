// Keeps a project's trees from repeating the host code of common headers.

#ifndef WAVELIFT_LIB_FRONTEND_PRUNE_H
#define WAVELIFT_LIB_FRONTEND_PRUNE_H

#include "wavelift/Frontend/Parse.h"

namespace wavelift {

/// For each job, the files that an earlier one reaches too, in its own order.
std::vector<std::vector<FileId>>
findRepeatedFiles(llvm::ArrayRef<ParseJob> Jobs);

/// Drops the plain host functions in these files that the unit does not use.
/// They then count as skipped, so code that no other unit has is out of view.
void pruneUnusedHostCode(UnitSyntax &Unit, llvm::ArrayRef<FileId> Repeated);

} // namespace wavelift

#endif
