// Strides and trip counts may come from counts of bits, or from floating-point
// expressions such as `powf(2, i)`. These work them out where the operands are
// known.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_KNOWNNUMBERS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_KNOWNNUMBERS_H

#include "LaneValue.h"

namespace wavelift::lockstep {

/// A function of one integer's bits, as `__clz` is; null for any other.
Value applyToBits(llvm::StringRef Name, const Value &Operand);
/// Nothing for a function or an operator that is not followed.
std::optional<double> applyFunction(llvm::StringRef Name,
                                    llvm::ArrayRef<double> Operands);
std::optional<double> applyOperator(Operator Op, double A, double B);

} // namespace wavelift::lockstep

#endif
