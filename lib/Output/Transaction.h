// Writes a list of files all or nothing. The caller holds the folder's lock.

#ifndef WAVELIFT_LIB_OUTPUT_TRANSACTION_H
#define WAVELIFT_LIB_OUTPUT_TRANSACTION_H

#include "wavelift/Output/Plan.h"

namespace wavelift {

llvm::Error runTransaction(const std::string &Folder,
                           llvm::ArrayRef<PlannedWrite> Writes);

/// Whether a killed run has changed some of its files, and perhaps not all.
bool hasOpenTransaction(const std::string &Folder);
/// Undoes or finishes the work of a killed run, if there was one.
llvm::Error recoverTransaction(const std::string &Folder);

} // namespace wavelift

#endif
