// Loads and stores through any pointer. Each goes to a variable's slot, to
// shared memory or to global memory, of which only constant tables are known.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_MEMORY_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_MEMORY_H

#include "RunContext.h"

namespace wavelift::lockstep {

class Memory {
public:
  explicit Memory(Interpreter &All);

  /// An access whose value is not followed.
  void touch(const Node &At, const Value &Pointer, unsigned Size,
             Access::Mode Does);
  Value load(const Node &At, const Value &Pointer, const Type *Of);
  void store(const Node &At, const Value &Pointer, const Type *Of, Value New);
  /// An access by the active threads, for the progress finder.
  Signal signal(const Node &At, const Value &Pointer,
                const Value &Stored) const;
  void noteGlobalStore(const Value &Pointer);
  /// The host may change a table that is not const, so it only serves as a
  /// sample.
  void noteTable(const Variable &Var, const Node *Init);

private:
  void storeLocal(const Node &At, const Value &Pointer, Address To,
                  const Type *Of, Value New);
  Value loadGlobal(const Node &At, const Value &Pointer, const Type *Of);
  Value lookUp(const Value &Pointer, const Type *Of) const;

  const Scenario &Setting;
  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  SharedMemory &Shared;
  Contents &Data;
  KeptPointers &Pointers;
  /// The places in global memory that have been stored to, as hashes.
  llvm::DenseSet<uint64_t> Written;
  /// The initialisers of constant arrays, by the unknowns for their addresses.
  llvm::DenseMap<uint64_t, const Node *> Tables;
};

} // namespace wavelift::lockstep

#endif
