// Where in the kernel the proof is, and its verdict so far.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_PROOFCONTEXT_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_PROOFCONTEXT_H

#include "Value.h"
#include "Width/WidthProof.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavelift::width {

struct Prover;
class Arithmetic;
class Branching;
class Calls;
class Expressions;
class Loops;
class Memory;
class Reductions;
class Statements;
class WarpIntrinsics;

class ProofContext {
public:
  ProofContext(const Program &Code, const LaunchShape &Shape)
      : Code(Code), Shape(Shape), Algebra(Shape) {}

  /// The kernel is not shown to be right at both widths. The first reason is
  /// kept.
  void reject(const Node &Where, const llvm::Twine &Why);
  bool isTooLarge(const Node &N);
  /// Counts one more level of nesting while the result lives.
  llvm::SaveAndRestore<unsigned> deeper() { return {Depth, Depth + 1}; }

  const Program &Code;
  const LaunchShape &Shape;
  LaneAlgebra Algebra;
  WidthProof Proof;
  /// The current path.
  State Now;
  /// Where each kind of jump leads from here.
  struct {
    Exit *Returns = nullptr;
    Exit *Breaks = nullptr;
    Exit *Continues = nullptr;
  } Exits;
  /// How the enclosing loops deal out their trips.
  struct {
    /// The widest team that shares the trips of one.
    Team Striding = Team::None;
    bool LanesTakeTurns = false;
  } Sharing;

private:
  unsigned Steps = 0;
  unsigned Depth = 0;
};

} // namespace wavelift::width

#endif
