// Writes a stretch as a function of LLVM IR for the host.

#ifndef WAVELIFT_LIB_SIM_COMPILE_ROUTINE_H
#define WAVELIFT_LIB_SIM_COMPILE_ROUTINE_H

#include "Code.h"
#include "llvm/IR/Module.h"

namespace wavelift::sim {

/// Its type is that of Stretch::Routine.
llvm::Function &emitRoutine(llvm::Module &Host, llvm::StringRef Name,
                            const FunctionCode &Code, const Stretch &Part,
                            unsigned Premises);

} // namespace wavelift::sim

#endif
