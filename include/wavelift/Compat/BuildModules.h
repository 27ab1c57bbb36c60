// The modules that migrated build files load. They are the files in
// lib/Compat/modules, and are written to the output's `wavelift` folder.

#ifndef WAVELIFT_COMPAT_BUILDMODULES_H
#define WAVELIFT_COMPAT_BUILDMODULES_H

#include "wavelift/Core/Embedded.h"

namespace wavelift {

/// The text of "Hip.cmake", "hip.mk" or "nvcc.sh", with its @PLACEHOLDERS@. The
/// first is put together from the files in lib/Compat/modules/cmake.
std::string buildModule(llvm::StringRef Name);

} // namespace wavelift

#endif
