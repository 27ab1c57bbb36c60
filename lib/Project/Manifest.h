// The record of what wavelift wrote into an output. docs/porting.md has the
// format, which later releases must go on reading.

#ifndef WAVELIFT_LIB_PROJECT_MANIFEST_H
#define WAVELIFT_LIB_PROJECT_MANIFEST_H

#include "llvm/Support/Error.h"
#include <map>

namespace wavelift {

/// The hash of the last port of each file, by its path in the output.
using Manifest = std::map<std::string, std::string>;

inline constexpr llvm::StringLiteral ManifestPath = ".wavelift-state/manifest";
/// Holds each text of the last port under its hash, as the base of a merge.
inline constexpr llvm::StringLiteral BasePrefix = ".wavelift-state/base/";

/// Empty if the folder has none.
llvm::Expected<Manifest> readManifest(llvm::StringRef Folder);
std::string printManifest(const Manifest &Files);

/// A path as one line of a record, and back.
std::string escapePath(llvm::StringRef Path);
std::string unescapePath(llvm::StringRef Line);

} // namespace wavelift

#endif
