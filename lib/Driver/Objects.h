// What a link needs to know about the objects and archives that go into it.

#ifndef WAVELIFT_LIB_DRIVER_OBJECTS_H
#define WAVELIFT_LIB_DRIVER_OBJECTS_H

#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/Support/Error.h"

namespace wavelift {

/// What shows that an object holds relocatable device code.
inline constexpr llvm::StringLiteral BundleMark =
    "__CLANG_OFFLOAD_BUNDLE__hip-";

bool fileHolds(llvm::StringRef Path, llvm::StringRef Bytes);

/// Whether it is what -dlink writes: the definition of the device code that
/// relocatable objects only refer to.
bool isDeviceLinkResult(llvm::StringRef Path);

/// The bytes of an archive's members, or those of any other file.
llvm::Expected<Words> membersOf(llvm::StringRef Path);

} // namespace wavelift

#endif
