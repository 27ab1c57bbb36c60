// The macros that only a build for AMD sets, so that what they select is HIP
// code. That build may also leave them unset, and then it gets the arm for
// CUDA.
//
// A macro is one if its name says so, if it selects an arm with HIP's names in
// it, or if only arms for AMD set it.

#ifndef WAVELIFT_LIB_ANALYSIS_PROGRAM_AMDMACROS_H
#define WAVELIFT_LIB_ANALYSIS_PROGRAM_AMDMACROS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Frontend/Conditions.h"

namespace wavelift {

class AmdMacros {
public:
  explicit AmdMacros(const Program &Code);

  bool contains(llvm::StringRef Name, FileId Id) const;
  /// Undefined, or else 0.
  MacroState onNvidia(llvm::StringRef Name) const;
  /// Adds those that only the arms for HIP set, and tells whether any was new.
  bool addDefinitions(llvm::ArrayRef<std::vector<BranchFacts>> Branches);

private:
  void addSelectors(const ProgramFile &In);

  const Program &Code;
  /// The files that show each macro to be one.
  llvm::StringMap<std::set<FileId>> ShownIn;
};

} // namespace wavelift

#endif
