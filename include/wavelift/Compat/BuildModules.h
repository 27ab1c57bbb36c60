// The modules that migrated build files load. They are the files in
// lib/Compat/modules, and are written to the output's `wavelift` folder.

#ifndef WAVELIFT_COMPAT_BUILDMODULES_H
#define WAVELIFT_COMPAT_BUILDMODULES_H

#include "wavelift/Core/Embedded.h"

namespace wavelift {

/// With their @PLACEHOLDERS@ still in them.
llvm::ArrayRef<EmbeddedFile> buildModules();

} // namespace wavelift

#endif
