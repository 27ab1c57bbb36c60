// Finds the device code in what Clang builds.

#ifndef WAVELIFT_LIB_SIM_LOWER_BUNDLE_H
#define WAVELIFT_LIB_SIM_LOWER_BUNDLE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace wavelift::sim {

/// The optimised IR that a code object carries beside its machine code.
llvm::Expected<llvm::StringRef> findBitcode(llvm::StringRef Elf);

/// How many vector registers the machine code of each kernel has.
llvm::StringMap<uint32_t> countRegisters(llvm::StringRef Elf);

} // namespace wavelift::sim

#endif
