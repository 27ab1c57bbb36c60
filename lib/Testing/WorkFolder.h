// What a work folder remembers from run to run.

#ifndef WAVELIFT_LIB_TESTING_WORKFOLDER_H
#define WAVELIFT_LIB_TESTING_WORKFOLDER_H

#include "wavelift/Testing/Trial.h"
#include <set>

namespace wavelift {

/// Builds ask git for their version, so the port gets the project's history.
llvm::Error lendHistory(const TrialRequest &Request, llvm::StringRef Project);

/// Whether the folder's products were made for another request.
bool hasOtherSettings(const TrialRequest &Request);
llvm::Error keepSettings(const TrialRequest &Request);

/// Whether Make's products may be stale without Make's knowing.
bool needsFullMake(const TrialRequest &Request);
llvm::Error noteFullMake(const TrialRequest &Request);

/// The sources that have compiled, and are still there.
std::set<std::string> readCompiled(const TrialRequest &Request);
llvm::Error keepCompiled(const TrialRequest &Request,
                         const std::set<std::string> &Sources);

} // namespace wavelift

#endif
