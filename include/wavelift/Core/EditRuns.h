// Sorted edits in the shape that other tools take them in.

#ifndef WAVELIFT_CORE_EDITRUNS_H
#define WAVELIFT_CORE_EDITRUNS_H

#include "wavelift/Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavelift {

/// Joins the sorted edits that touch, for tools that would reorder or refuse
/// two at one offset. Their text gets the file's own line ends.
std::vector<Edit> joinEdits(const SourceFile &File, llvm::ArrayRef<Edit> Edits);

/// The runs of sorted edits that are in one file each.
std::vector<llvm::ArrayRef<Edit>> splitByFile(llvm::ArrayRef<Edit> Edits);

} // namespace wavelift

#endif
