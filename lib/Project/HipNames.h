// `--rename-to-hip`: gives .cu files the suffix .hip, and follows their names.

#ifndef WAVELIFT_LIB_PROJECT_HIPNAMES_H
#define WAVELIFT_LIB_PROJECT_HIPNAMES_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Port.h"

namespace wavelift {

/// Marks the entries that are renamed. Each finding either changes a reference
/// to one of them, or is an error for a reference that cannot be changed.
std::vector<Finding> renameToHip(const Program &Code,
                                 llvm::MutableArrayRef<TreeEntry> Tree);

} // namespace wavelift

#endif
