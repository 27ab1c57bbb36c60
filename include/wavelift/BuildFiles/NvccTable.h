// What nvcc's options and CUDA's libraries become. The one table,
// lib/BuildFiles/nvcc-options.txt, also goes into the generated build modules.

#ifndef WAVELIFT_BUILDFILES_NVCCTABLE_H
#define WAVELIFT_BUILDFILES_NVCCTABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace wavelift {

using Words = std::vector<std::string>;

struct NvccOption {
  llvm::StringRef LongName;
  bool TakesValue = false;
  std::vector<llvm::StringRef> Flags;

  /// Clang's flags for this option with that value.
  Words translate(llvm::StringRef Value) const;
};

/// By its long or its short name.
const NvccOption *findNvccOption(llvm::StringRef Spelling);

/// What every HIP compile starts with.
Words hipBaseFlags();
/// What a HIP compile gets for a flag that was meant for the host compiler.
Words translateHostFlag(llvm::StringRef Flag);

struct CudaLibrary {
  llvm::StringRef Name;
  /// Empty if nothing needs to be linked in its place.
  std::vector<llvm::StringRef> Targets;
};

/// Those that can be replaced, by the name that follows -l.
llvm::ArrayRef<CudaLibrary> cudaLibraries();
const CudaLibrary *findCudaLibrary(llvm::StringRef Name);
bool lacksCounterpart(llvm::StringRef Library);
/// The library that a linker's argument names: "m" for -lm or /lib/libm.so.6.
llvm::StringRef libraryNamedBy(llvm::StringRef Argument);

/// The table's rows, without its comments.
std::string nvccTableText();

} // namespace wavelift

#endif
