// What the library functions and PTX instructions do that hold, pass on or
// access through pointers, such as `std::span` and `memcpy`.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_LIBRARYMODEL_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_LIBRARYMODEL_H

#include "State/RunContext.h"

namespace wavelift::lockstep {

class LibraryModel {
public:
  explicit LibraryModel(Interpreter &All);

  Value startOf(const Node &Sequence);
  Value addressOfLibraryObject(const Node &N);
  std::optional<Value> callContainer(const Node &Call);
  std::optional<Value> callOnPointers(const Node &Call,
                                      llvm::ArrayRef<Value> Operands);
  /// Notes the accesses of the loads and stores in a piece of PTX. A plain one
  /// stands for its first byte.
  void touchFromAsm(const Node &Asm, llvm::ArrayRef<Value> Inputs);

private:
  void touchArguments(const Node &Call, llvm::ArrayRef<Value> Operands);

  Memory &Store;
  Expressions &Evaluator;
  ControlFlow &Flow;
  MatrixModel &Matrices;
};

} // namespace wavelift::lockstep

#endif
