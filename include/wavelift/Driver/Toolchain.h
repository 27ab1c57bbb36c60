// Finds what compiling HIP takes: Clang, ROCm and the simulator's runtime.

#ifndef WAVELIFT_DRIVER_TOOLCHAIN_H
#define WAVELIFT_DRIVER_TOOLCHAIN_H

#include "wavelift/System/Files.h"
#include "wavelift/System/Process.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace wavelift {

using Arguments = std::vector<std::string>;

/// The `clang++` of the LLVM that wavelift was built with, or $WAVELIFT_CLANG.
llvm::Expected<std::string> findClang();

/// Takes the value of --rocm-path if there is one, then $ROCM_PATH, then the
/// usual places.
llvm::Expected<std::string> findRocm(llvm::StringRef Given);

/// The simulator's stand-in for libamdhip64.so, found from wavelift's own
/// place.
llvm::Expected<std::string> findSimulatorLibrary();

/// What Clang needs, beyond its usual HIP flags, to build for the simulator.
/// Relocatable means -fgpu-rdc.
Arguments simulatorCompileFlags(bool Relocatable);
Arguments simulatorLinkFlags(llvm::StringRef Library, bool Relocatable);

} // namespace wavelift

#endif
