// Decides where the headers that fixes need are included.

#ifndef WAVELIFT_LIB_PROJECT_HEADERPLAN_H
#define WAVELIFT_LIB_PROJECT_HEADERPLAN_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Edits.h"

namespace wavelift {

/// The insertions that meet \p Needs, given the edits that are made anyway.
/// With \p InlinesSupport, a support header's text stands for its #include.
std::vector<Edit> planHeaders(const Program &Code,
                              llvm::ArrayRef<HeaderNeed> Needs,
                              const EditSet &Made, bool InlinesSupport);

/// The support headers that a text includes.
std::vector<std::string> supportIncludedBy(llvm::StringRef Text);

/// Whether the project's own code may define the name as a macro.
bool isProjectMacro(const Program &Code, llvm::StringRef Name);

} // namespace wavelift

#endif
