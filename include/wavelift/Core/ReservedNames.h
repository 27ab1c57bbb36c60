// The names that wavelift gives to files of its own in a user's folders.

#ifndef WAVELIFT_CORE_RESERVEDNAMES_H
#define WAVELIFT_CORE_RESERVEDNAMES_H

#include "llvm/ADT/StringRef.h"

namespace wavelift {

/// The folder, at an output's root, of what wavelift remembers about it.
inline constexpr llvm::StringLiteral StateFolder = ".wavelift-state";
/// The folder, at a port's root, of the files that the port adds.
inline constexpr llvm::StringLiteral GeneratedFolder = "wavelift";
/// The one among them that maps CUDA's names in dual style.
inline constexpr llvm::StringLiteral AliasHeader = "wavelift/cuda_to_hip.h";
/// Starts the name of a folder that holds files while they are being written.
inline constexpr llvm::StringLiteral StagingPrefix = ".wavelift-staging-";
/// Ends the name of the file that shows a clash of hand edits with a port.
inline constexpr llvm::StringLiteral ConflictSuffix = ".wavelift-conflict";

} // namespace wavelift

#endif
