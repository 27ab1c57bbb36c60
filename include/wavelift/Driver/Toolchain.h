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
Arguments simulatorDeviceLinkFlags();
/// GCC takes them too, unless the code is relocatable.
Arguments simulatorLinkFlags(llvm::StringRef Library, llvm::StringRef Clang,
                             bool Relocatable);
/// A command to which an object's path is added. Clang embeds the host's
/// bitcode too, and GNU ar then lists none of the object's symbols.
Arguments hostBitcodeRemover(llvm::StringRef Clang);

/// Clang's library of built-in functions, or nothing. The host side of bfloat16
/// calls some that GCC's lacks.
std::string findBuiltins(llvm::StringRef Clang);

} // namespace wavelift

#endif
