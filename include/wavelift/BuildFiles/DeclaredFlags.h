// The macros and include folders that a default build gives its sources.
//
// The build is not run, since it may do anything. Its files are evaluated as
// far as their own text goes, and a flag that depends on more than that is left
// out.

#ifndef WAVELIFT_BUILDFILES_DECLAREDFLAGS_H
#define WAVELIFT_BUILDFILES_DECLAREDFLAGS_H

#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

namespace wavelift {

/// Paths are absolute, and flags are in the form of NvccCommand::parserFlags.
struct DeclaredFlags {
  /// For a source, or for all below a folder that have no nearer entry.
  std::map<std::string, Words, std::less<>> ByPath;
  /// The text of the headers that the build makes from templates, by the paths
  /// that they would have in a build within the sources.
  std::map<std::string, std::string> Configured;
  /// The build files that others have read.
  std::set<std::string> Reached;
  /// CMake's options, by the folder whose build declares them.
  std::map<std::string, llvm::StringMap<std::string>> Options;

  /// Empty if no build file is above the file.
  llvm::ArrayRef<std::string> of(llvm::StringRef Path) const;
};

/// Gives a file's text, or an empty one.
using BuildReader = llvm::function_ref<std::string(const std::string &Path)>;

void readMakeFlags(const std::string &Path, BuildReader Read,
                   DeclaredFlags &Into);
void readCMakeFlags(const std::string &Path, BuildReader Read,
                    DeclaredFlags &Into);

/// Fills in a template as CMake's configure_file does. A variable that is not
/// known gives a 1, which fits in a number, a name or a string.
std::string configureTemplate(llvm::StringRef Text,
                              const llvm::StringMap<std::string> &Variables);

} // namespace wavelift

#endif
