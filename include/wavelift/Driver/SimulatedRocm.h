// A folder that looks like an installation of ROCm, and builds for the
// simulator. Its libraries are the stand-ins, and its compiler is a script that
// adds the simulator's flags. So a build needs to know nothing but ROCM_PATH.

#ifndef WAVELIFT_DRIVER_SIMULATEDROCM_H
#define WAVELIFT_DRIVER_SIMULATEDROCM_H

#include "llvm/Support/Error.h"

namespace wavelift {

/// Where the compiler lies in it.
inline constexpr llvm::StringLiteral SimulatedCompiler = "llvm/bin/clang++";
/// A command that the compiler puts before Clang's line.
inline constexpr llvm::StringLiteral LauncherVariable = "WAVELIFT_LAUNCHER";

/// Takes the headers from the ROCm that findRocm finds for \p Given.
llvm::Expected<std::string> simulatedRocm(llvm::StringRef Given);

} // namespace wavelift

#endif
