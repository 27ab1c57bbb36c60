// The functions of one lane's values that instructions and intrinsics compute.
//
// A handler gets the operands and then the first one's width in bits. Where
// LLVM says poison, it gives what AMD's hardware would.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ARITHMETIC_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_ARITHMETIC_H

#include "Code.h"
#include "llvm/IR/Intrinsics.h"

namespace wavelift::sim {

/// A handler for the result, or for each member of it. Empty if there is none.
llvm::SmallVector<Handler, 2> arithmeticOf(const llvm::Instruction &I);

/// Whether the handlers take 16-bit floats as they are, and not as doubles.
bool worksOnBits(const llvm::Instruction &I);

// The tables behind arithmeticOf. Single chooses float over double.
llvm::SmallVector<Handler, 2> integerIntrinsic(llvm::Intrinsic::ID Id);
llvm::SmallVector<Handler, 2> floatIntrinsic(llvm::Intrinsic::ID Id,
                                             bool Single);
Handler amdgpuIntrinsic(llvm::Intrinsic::ID Id, bool Single);

} // namespace wavelift::sim

#endif
