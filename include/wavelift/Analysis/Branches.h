// Which branches of the conditionals the AMD build compiles.

#ifndef WAVELIFT_ANALYSIS_BRANCHES_H
#define WAVELIFT_ANALYSIS_BRANCHES_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// A macro that tells code about the CUDA compiler or toolkit.
struct ToolkitMacro {
  enum Kind {
    Compiler,     ///< Defined wherever the GPU compiler runs.
    Architecture, ///< Defined in its device pass.
    Version,
    IncludeGuard,
  };

  llvm::StringRef Name;
  Kind Is;
  /// What is defined under HIP exactly where it is under CUDA.
  llvm::StringRef Marker;
  /// The macro in wavelift/versions.h that has its value, if it has one.
  llvm::StringRef Number;
  int Value = 1;
};

llvm::ArrayRef<ToolkitMacro> toolkitMacros();

/// The project's own macros for HIP, such as `USE_HIP`. The branches' facts
/// take them to be defined, so a migrated build has to define them.
std::vector<std::string> switchesToDefine(const Program &Code);

/// For each file, the facts of each of its branches.
std::vector<std::vector<BranchFacts>> findBranchFacts(const Program &Code);

} // namespace wavelift

#endif
