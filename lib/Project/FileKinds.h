// What a file is, going by its name and its text.

#ifndef WAVELIFT_LIB_PROJECT_FILEKINDS_H
#define WAVELIFT_LIB_PROJECT_FILEKINDS_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// Nothing for a file that is only copied, unless some code includes it.
std::optional<FileRole> roleOf(llvm::StringRef Path);

/// The role that a file such as `backend.cpp.Cuda` has once the build has
/// linked or copied it.
std::optional<FileRole> roleOfVariant(llvm::StringRef Path);

/// Whether a text has the marks of CUDA code, whatever its language.
bool mentionsCuda(llvm::StringRef Text);
/// Whether the name is that of a document or a leftover, which nothing runs.
bool isDocument(llvm::StringRef Path);
/// Whether a file with no role is known to be something other than C++.
bool isOtherLanguage(llvm::StringRef Path, llvm::StringRef Text);

} // namespace wavelift

#endif
