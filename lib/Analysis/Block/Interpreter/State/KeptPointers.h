// Addresses of shared memory that are themselves kept in memory, as in a table
// of pointers or a shared record. Where one cannot be followed, what derives
// from it is marked, and an access through that is reported.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_KEPTPOINTERS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_KEPTPOINTERS_H

#include "RunContext.h"

namespace wavelift::lockstep {

class KeptPointers {
public:
  explicit KeptPointers(Interpreter &All);

  /// Notes a store of what may be, or hold, an address.
  void remember(const Value &Pointer, const Value &New);
  /// What a load gives, if the addresses that were stored tell more than
  /// \p Plain does.
  Value recall(const Value &Pointer, const Type *Of, Value Plain);

private:
  Value keptAt(Term Place);
  Value recallScalar(const Value &Pointer);

  const unsigned Threads;
  ControlFlow &Flow;
  CallStack &Stack;
  SharedMemory &Shared;
  /// By the address at which each is stored.
  std::map<Term, Value> Kept;
  /// The shared objects that one has been stored in.
  llvm::DenseSet<unsigned> HoldersOfAddresses;
};

} // namespace wavelift::lockstep

#endif
