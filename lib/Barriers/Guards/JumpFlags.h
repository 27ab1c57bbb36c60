// Turns jumps into flags, so that threads idle past the barriers instead:
//
//   if (row >= rows) return;         const bool active = row < rows;
//   tile[y][x] = in[i];       ==>    if (active) tile[y][x] = in[i];
//   __syncthreads();                 __syncthreads();
//                                    if (!active) return;

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_JUMPFLAGS_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_JUMPFLAGS_H

#include "EditLog.h"

namespace wavelift::guards {

/// A flag that stands for the jumps to one target.
struct JumpFlag {
  const Node *Target = nullptr;
  NodeKind Jump = NodeKind::Return;
  std::string Flag;
};

class JumpFlags {
public:
  explicit JumpFlags(FunctionRewriter &All);

  /// Whether idle threads can take a jump along with the others.
  bool isSteadyJump(const Node &Statement) const;
  const JumpFlag *flagFor(const Node &Jump) const;
  /// The changes that a guarded statement's jumps need.
  std::vector<Edit> replaceJumps(const Node &Statement, bool IsGuarded);
  /// The jumps in \p Statement that take some threads past a barrier of \p
  /// Block.
  std::vector<const Node *> jumpsToFlag(const Node &Statement,
                                        const Node &Block) const;
  bool needsFlag(llvm::ArrayRef<Item> Rest, const Node *Block) const;
  /// Declares the flag, and returns how many items that has used up.
  size_t openFlag(llvm::ArrayRef<Item> Rest, const Node &Block, Guard &G,
                  Lines &Out);
  bool breaksApart(const Node &Loop) const;
  /// Declares a flag for the threads that break out of a loop, if they part
  /// there.
  bool flagBreaks(const Node &Loop, Guard &G, Lines &Out);
  std::string closeFlag() const;
  void pushFlag(JumpFlag New) { Flags.push_back(std::move(New)); }
  size_t flagCount() const { return Flags.size(); }
  void closeFlagsTo(size_t Count) { Flags.resize(Count); }

private:
  bool partsThreads(const Node &Jump) const;
  bool skipsBarrier(const Node &Jump) const;

  const Program &Code;
  const StatementIndex &Index;
  const Rewrite &Wanted;
  const Function &In;
  EditLog &Log;
  GuardText &Writer;
  IdleThreads &Idle;
  /// Those in scope, innermost last.
  std::vector<JumpFlag> Flags;
};

} // namespace wavelift::guards

#endif
