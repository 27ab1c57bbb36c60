// What shared memory holds, and what leaves the block, as hashes. Two runs that
// give the same output hash store the same values, which shows that a proposed
// guard is harmless. A run with no guards only counts the stores.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_CONTENTS_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_CONTENTS_H

#include "RunContext.h"

namespace wavelift::lockstep {

class Contents {
public:
  explicit Contents(Interpreter &All);

  Value loadShared(const Value &Pointer, unsigned Object, unsigned Size);
  void storeShared(const Value &Pointer, unsigned Object, unsigned Size,
                   const Value &New);
  /// For a store whose value is not followed.
  void countStore(unsigned Object);
  /// For code that may have read any part of the object, and changed any.
  void clobber(unsigned Object);
  /// Adds what the threads here send out of the block to the run's output.
  void emit(llvm::ArrayRef<Value> Values);

private:
  const Narrowings *const Guards;
  const unsigned Threads;
  RunContext &Run;
  ControlFlow &Flow;
  struct Versions {
    uint64_t Stores = 0;
    /// A hash of all stores, and one of those to unknown slots.
    uint64_t History = 0;
    uint64_t UnplacedStores = 0;
  };
  llvm::DenseMap<unsigned, Versions> ByObject;
  llvm::DenseMap<int64_t, uint64_t> SharedWords;
};

} // namespace wavelift::lockstep

#endif
