// Moves a guard onto the statements of a block. Those between two barriers
// share one `if`, but for declarations that are needed beyond it:
//
//   int v = in[i];             int v = active ? in[i] : 0;
//   s[t] = v;           ==>    if (active) s[t] = v;
//   __syncthreads();           __syncthreads();
//   out[i] = v;                if (active) out[i] = v;

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_LISTMOVER_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_LISTMOVER_H

#include "EditLog.h"

namespace wavelift::guards {

class ListMover {
public:
  explicit ListMover(FunctionRewriter &All);

  Lines emitReturn(const Item &Each, const Guard &G);
  Lines emitArm(const Node &Arm, const Guard &G);
  /// Replaces the text of some consecutive statements of \p Block.
  void replaceList(llvm::ArrayRef<const Node *> Statements, Guard G,
                   const Node *Block);

private:
  std::vector<Item> itemsOf(llvm::ArrayRef<const Node *> Statements,
                            const Guard &G, const Node *Block);
  std::optional<Edit> mergeGuard(const Node &If, Guard G);
  Lines emitRun(llvm::ArrayRef<Item> Items, const Guard &G);
  bool standsAlone(const Item &Each, uint32_t RunEnd, const Guard &G) const;
  Lines emitDeclaration(const Item &Each, const Guard &G);
  Lines emitAlone(const Item &Each, const Guard &G);
  Lines emitSegment(llvm::ArrayRef<Item> Items, const Guard &G);
  Lines emitList(llvm::ArrayRef<const Node *> Statements, Guard G,
                 const Node *Block, bool KeepsEdges = true);

  const Program &Code;
  const TextReader &Read;
  const Rewrite &Wanted;
  const Function &In;
  EditLog &Log;
  GuardText &Writer;
  IdleThreads &Idle;
  JumpFlags &Jumper;
  ControlMover &Controls;
};

} // namespace wavelift::guards

#endif
