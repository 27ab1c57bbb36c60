// Works out which of upstream's new files are its old ones under other names.

#ifndef WAVELIFT_LIB_OUTPUT_RENAMES_H
#define WAVELIFT_LIB_OUTPUT_RENAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace wavelift {

struct FileVersion {
  std::string Path;
  std::string Hash;
  /// Empty if it is not known.
  std::string Text;
  /// Whether the answer is needed for this old file.
  bool IsEdited = false;
};

/// \p Old and \p New leave out the files that did not change. Returns the new
/// path of each edited file that has exactly one likely successor elsewhere.
std::map<std::string, std::string> findRenames(llvm::ArrayRef<FileVersion> Old,
                                               llvm::ArrayRef<FileVersion> New);

} // namespace wavelift

#endif
