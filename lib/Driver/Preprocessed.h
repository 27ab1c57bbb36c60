// Makes the text of `-E` fit for ccache and sccache, which take it to stand for
// all that a compilation reads.

#ifndef WAVELIFT_LIB_DRIVER_PREPROCESSED_H
#define WAVELIFT_LIB_DRIVER_PREPROCESSED_H

#include "wavelift/Core/Port.h"
#include "llvm/ADT/ArrayRef.h"

namespace wavelift {

/// The \p Text is only the host's view of the \p Result, and names the
/// temporary \p Folder. It loses that name, and gains a comment with a hash of
/// the whole port and of the compiler's \p Line. If it has line markers, it
/// gains one for each of the files that were \p Read.
std::string completePreprocessed(llvm::StringRef Text, const Port &Result,
                                 llvm::ArrayRef<std::string> Line,
                                 llvm::ArrayRef<std::string> Read,
                                 llvm::StringRef Folder);

} // namespace wavelift

#endif
