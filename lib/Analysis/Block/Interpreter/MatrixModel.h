// The loads and stores of tiles for tensor cores. A warp makes each together,
// and so its lanes wait for each other before and after.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_MATRIXMODEL_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_MATRIXMODEL_H

#include "State/RunContext.h"

namespace wavelift::lockstep {

class MatrixModel {
public:
  explicit MatrixModel(Interpreter &All);

  /// Nothing, unless it is one of nvcuda::wmma, or ported ldmatrix or stmatrix.
  std::optional<Value> call(const Node &Call, llvm::ArrayRef<Value> Operands);
  /// ldmatrix or stmatrix: eight lanes name the rows of each matrix.
  void touchRows(const Node &At, const Value &Row, unsigned Matrices,
                 bool Writes);

private:
  void touchAsWarp(const Node &At, const Value &Pointer, unsigned Size,
                   unsigned Lanes, bool Writes);
  void touchTile(const Node &Call, llvm::ArrayRef<Value> Operands, bool Writes);

  RunContext &Run;
  ControlFlow &Flow;
  Memory &Store;
  Expressions &Evaluator;
};

} // namespace wavelift::lockstep

#endif
