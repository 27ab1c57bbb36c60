// The block's shared arrays, and the accesses and barriers that the race finder
// is told of. It follows addresses, and not what is stored at them.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_SHAREDMEMORY_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_SHAREDMEMORY_H

#include "ControlFlow.h"

namespace wavelift::lockstep {

struct SharedObject {
  llvm::StringRef Name;
  uint64_t Size = 0;
  /// It is a pointer parameter, which may or may not be to shared memory.
  bool IsAssumed = false;
  /// Threads have stored to slots of their own and then met at a barrier, or
  /// it is volatile: signs that it is to shared memory.
  bool IsExchanged = false;
  /// The end of the slots that have been stored to.
  int64_t Filled = 0;
};

class SharedMemory {
public:
  explicit SharedMemory(Interpreter &All);

  /// Reports that the kernel is not checked in full.
  void noteGap(const Node &At, llvm::StringRef Reason);
  /// For an access that seems not to be to shared memory.
  void noteIfLost(const Node &At, const Value &Pointer);
  /// All `extern __shared__` arrays are one object, which has the latest name.
  Value dynamicObject(llvm::StringRef Name);
  /// The address of an object, which is \p Fresh if the key is new.
  Value sharedObject(const void *Key, SharedObject Fresh);
  /// Where the first thread whose pointer is not to global memory points.
  std::optional<Address> targetOf(const Value &Pointer) const;
  /// Hands an access by the active threads to the race finder. \p Stored is the
  /// constant that a write stores, if it is one.
  void access(const Node &At, const Value &Pointer, unsigned Size,
              Access::Mode Does, std::optional<int64_t> Stored = std::nullopt);
  /// The same for volatile global memory, where only the lanes of a warp may
  /// count on an order.
  void accessGlobal(const Node &At, const Value &Pointer, unsigned Size,
                    Access::Mode Does,
                    std::optional<int64_t> Stored = std::nullopt);
  /// A barrier for the whole block.
  void barrier(const Node &At);
  /// Ignores accesses to global memory until the next barrier, since threads
  /// spin on a flag, and if \p CoversShared those to shared memory too.
  void trustOwnOrdering(bool CoversShared);

  llvm::ArrayRef<SharedObject> objects() const { return Objects; }
  /// How many barriers have been passed, and how many accesses and barriers.
  uint64_t barriers() const { return Barriers; }
  uint64_t events() const { return Events; }
  /// How many different expressions have accessed shared memory.
  size_t accessSites() const { return SeenAccesses.size(); }

private:
  bool isAsAlways(const Node &At, const Value &Pointer);
  void noteFit(const Access &New, bool IsFirst);
  bool addAccess(Access New, bool IsFirst);
  void notePartialBarrier(const Node &At);

  const Scenario &Setting;
  const unsigned Threads;
  RunContext &Run;
  ControlFlow &Flow;
  CallStack &Stack;
  std::vector<SharedObject> Objects;
  llvm::DenseMap<const void *, unsigned> ObjectIds;
  /// The TripFacts::Later in which each was first made.
  llvm::DenseMap<const Node *, uint64_t> SeenAccesses;
  /// For each access with its calls, the address and the threads that it has
  /// had every time; no address if those have changed.
  llvm::DenseMap<uint64_t, std::pair<Value, LaneSet>> Habits;
  /// The partial barriers in divergent branches, since the last one outside.
  struct Passed {
    const Node *At;
    ArmPath Arms;
    Value Active;
  };
  std::vector<Passed> PartialBarriers;
  uint64_t Events = 0;
  uint64_t Barriers = 0;
  bool IsSelfOrdered = false;
  bool IsGlobalOrdered = false;
};

} // namespace wavelift::lockstep

#endif
