// Decides which texts may be stored in the state, where git would take them
// under another name.

#ifndef WAVELIFT_LIB_OUTPUT_SECRECY_H
#define WAVELIFT_LIB_OUTPUT_SECRECY_H

#include "State.h"

namespace wavelift {

/// A file of the output, and the one that it was made from. Both are absolute.
struct Lineage {
  std::string Source;
  std::string Output;
};

/// One answer for each of the files. Their sources are below \p Root, and their
/// outputs and \p Manifest are below \p Folder.
std::vector<BaseText::Secrecy> findSecrets(llvm::ArrayRef<Lineage> Files,
                                           llvm::StringRef Root,
                                           llvm::StringRef Folder,
                                           const std::string &Manifest);

} // namespace wavelift

#endif
