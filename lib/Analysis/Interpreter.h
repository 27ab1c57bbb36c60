// Runs device code on one abstract block: all threads in lock step, each with
// its own index, and with unknowns for whatever the code does not fix.

#ifndef WAVELIFT_LIB_ANALYSIS_INTERPRETER_H
#define WAVELIFT_LIB_ANALYSIS_INTERPRETER_H

#include "ProgressFinder.h"
#include "wavelift/Analysis/Effects.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

namespace wavelift::lockstep {

struct RunResult {
  BlockFacts Facts;
  /// How often the code did not fit the block's shape: an index was out of
  /// bounds, or threads with different indices stored to one slot.
  unsigned Misfits = 0;
  bool ReadsWarpSize = false;
  /// Whether it tests the block's size, or reads slots that only a larger block
  /// would have filled.
  bool DependsOnBlockSize = false;
  /// Whether a shared address had an unknown part that samples would fix.
  bool HasUnknownOffsets = false;
  /// Whether an unknown gave the size of each thread's part of an array.
  bool HasUnknownParts = false;
  /// Whether a loop with a barrier made just one trip, and so hid its back
  /// edge.
  bool SkipsBackEdge = false;
  /// Whether all threads of some read were past the slots that are in use.
  bool ReadsPastEnd = false;
  /// A hash of all that was stored to global memory, in a run with guards.
  uint64_t Output = 0;
  /// What the run cost, in threads visited.
  uint64_t Work = 0;
};

class Interpreter {
public:
  /// With \p Guards, even none, the contents of shared memory are followed too.
  Interpreter(const Program &Code, const Scenario &Setting,
              const Narrowings *Guards = nullptr);
  RunResult run();

private:
  /// The threads that are on one path, and what they know.
  struct State {
    Value Reach = known(0);
    /// The local variables of all active calls; null if out of scope.
    std::vector<Value> Slots;
    Assumptions Known;
    OpenAccesses Open;

    bool isDead() const { return isNobody(Reach); }
  };
  struct Frame {
    Frame(const Function &Running, Value This)
        : Running(&Running), This(std::move(This)) {}

    const Function *Running;
    /// By Variable, or by the Node that needs a temporary.
    llvm::SmallDenseMap<const void *, unsigned, 8> SlotOf;
    Value This;
    State Returned;
    /// Threads that have jumped ahead, by their Label or Case.
    std::map<const Node *, State> Waiting;
  };
  struct Exits {
    State Broken;
    State Continued;
  };
  struct SharedObject {
    llvm::StringRef Name;
    uint64_t Size = 0;
    /// It is a pointer parameter, which may or may not be to shared memory.
    bool IsAssumed = false;
    /// Threads have stored to slots of their own and then met at a barrier, or
    /// it is volatile: signs that it is to shared memory.
    bool IsExchanged = false;
    bool KeepsAddresses = false;
    uint64_t Stores = 0;
    /// The end of the slots that have been stored to.
    int64_t Filled = 0;
    /// With guards: a hash of all stores, and of those to unknown slots.
    uint64_t History = 0;
    uint64_t Smear = 0;
  };
  struct Closure {
    Value This;
    llvm::MapVector<const Variable *, Value> Captures;
  };
  struct LoopRun;
  using Action = llvm::function_ref<void()>;

  // Interpreter.cpp
  void bindRootParameters();
  void leaveRoot();
  void giveUp(const Node &At, llvm::StringRef Reason);
  uint64_t work() const { return Work + Races.work(); }
  bool isStopped() const { return HasGivenUp || Now.isDead(); }
  void pass(const Node &Statement, Point::Side Side);
  Arrival arrival() const;
  Value sampleOr(const Value &Unknown, const Type *Of) const;
  template <typename Callback> Value perThread(Callback &&Compute) const {
    return generate(Threads, FromThreadIndex, Compute);
  }

  // InterpretControl.cpp
  void execute(const Node *Statement);
  void executeBare(const Node &Statement);
  void executeBlock(const Node &Block);
  void executeSwitch(const Node &Switch);
  void executeReturn(const Node &Return);
  void executeGoto(const Node &Goto);
  void jump(State &To);
  Value test(const Node &Control, const Value &Condition);
  bool isDoubtful(const Node &Control, const Value &Truth);
  void branch(const Node &Control, const Value &Condition, Action Then,
              Action Else);
  void join(State &Into, State From, Value IsInto = nullptr);

  // InterpretLoops.cpp
  void executeLoop(const Node &Loop);
  void bindElement(LoopRun &Run);
  void runTrip(LoopRun &Run);
  void leaveUnless(LoopRun &Run, const Node *Condition);
  bool hasRunEnough(const LoopRun &Run) const;
  bool waitsForOthers(LoopRun &Run);
  void skipAhead(const LoopRun &Run, llvm::ArrayRef<Value> From, int64_t Trips);
  int64_t countRemainingTrips(const LoopRun &Run, llvm::ArrayRef<Value> From);
  void runDistantTrips(LoopRun &Run);
  void runLaterTrip(LoopRun &Run);

  // InterpretExpressions.cpp
  Value evaluate(const Node *N);
  Value evaluateBare(const Node &N);
  Value evaluateOther(const Node &N);
  Value self() const;
  Value evaluateBuiltin(const Node &N);
  Value evaluateUnary(const Node &N);
  Value evaluateChoice(const Node &N, bool WantsAddress);
  Value evaluateCast(const Node &N);
  Value evaluateList(const Node &N);
  Value operate(const Node &N, const Value &Left, const Value &Right);
  Value assign(const Node &N);
  void declare(const Node &Declare);

  // InterpretPlaces.cpp
  Value addressOf(const Node &N);
  Value addressOfVariable(const Variable &Var);
  Value addressOfElement(const Node &Index);

  // InterpretNumbers.cpp
  std::optional<double> numberOf(const Node &N);
  Value evaluateFromNumbers(const Node &N);
  void noteTable(const Variable &Var, const Node *Init);
  Value lookUp(const Value &Pointer, const Type *Of) const;

  // InterpretMemory.cpp
  unsigned slotFor(const void *Key);
  std::optional<unsigned> findSlot(const Variable &Var) const;
  Value &slot(unsigned Index);
  Value addressOfSlot(unsigned Index) const;
  Value temporary(const Node &N, Value Contents);
  Value sharedObject(const void *Key, SharedObject Fresh);
  std::optional<Address> targetOf(const Value &Pointer) const;
  Value load(const Node &At, const Value &Pointer, const Type *Of);
  void store(const Node &At, const Value &Pointer, const Type *Of, Value New);
  void storeLocal(const Node &At, const Value &Pointer, Address To,
                  const Type *Of, Value New);
  Value loadShared(const Value &Pointer, const SharedObject &From,
                   unsigned Size);
  void storeShared(const Value &Pointer, SharedObject &To, unsigned Size,
                   const Value &New);
  void access(const Node &At, const Value &Pointer, unsigned Size,
              Access::Mode Does, std::optional<int64_t> Stored = std::nullopt);
  bool addAccess(Access New, bool IsFirst);
  void noteFit(const Access &New, bool IsFirst);
  void emit(llvm::ArrayRef<Value> Values);

  // InterpretKeptPointers.cpp
  void noteGap(const Node &At, llvm::StringRef Reason);
  void noteIfLost(const Node &At, const Value &Pointer);
  void remember(const Value &Pointer, const Value &New);
  Value keptAt(Term Place);
  Value recallScalar(const Value &Pointer);
  Value recall(const Value &Pointer, const Type *Of, Value Plain);
  Value makeClosure(const Node &Lambda);
  void openClosure(const Value &Object);

  // InterpretLibrary.cpp
  Value startOf(const Node &Sequence);
  Value addressOfLibraryObject(const Node &N);
  std::optional<Value> callContainer(const Node &Call);
  std::optional<Value> callOnPointers(const Node &Call,
                                      llvm::ArrayRef<Value> Operands);
  void touch(const Node &At, const Value &Pointer, unsigned Size,
             Access::Mode Does);
  void touchArguments(const Node &Call, llvm::ArrayRef<Value> Operands);
  void touchFromAsm(const Node &Asm, llvm::ArrayRef<Value> Inputs);

  // InterpretCalls.cpp
  Value call(const Node &Call);
  Value inlineCall(const Node &Call, const Function &Callee);
  Value bind(const Node &Argument, const Type *Parameter);
  void runBody(const Function &F);
  void noteHandover(const Node &Call, llvm::ArrayRef<Value> Operands);
  Value callUnknown(const Node &Call, llvm::ArrayRef<Value> Operands);

  // InterpretPrimitives.cpp
  Value callToolkit(const Node &Call);
  std::optional<Value> callGroup(const Node &Call,
                                 llvm::ArrayRef<Value> Operands);
  unsigned groupSize(const Node &Group, const Value &Handle) const;
  unsigned warpWidth(const Node &Call);
  Value acrossGroups(unsigned Width, const Node &Call, const Value &Operand);
  Value shuffle(const Node &Call, llvm::ArrayRef<Value> Operands);
  Value atomic(const Node &Call, llvm::ArrayRef<Value> Operands);
  Value collective(const Node &Call, llvm::ArrayRef<Value> Operands);
  void executeAsm(const Node &Asm);
  void barrier(const Node &At);
  void notePartialBarrier(const Node &At);

  const Program &Code;
  const Scenario &Setting;
  const Narrowings *Guards;
  const unsigned Threads;
  RunResult Result;
  RaceFinder Races;
  ProgressFinder Progress;

  State Now;
  std::deque<Frame> Frames;
  llvm::SmallVector<const Node *, 2> Calls;
  llvm::SmallVector<std::pair<const Node *, Exits *>> Enclosing;
  ArmPath Arms;
  unsigned SlotCount = 0;
  unsigned BranchCount = 0;

  /// The reach of the threads that have not returned from the kernel, and the
  /// threads that may have.
  Value Alive = known(1);
  LaneSet MayHaveExited;
  /// The reach of the innermost loop's trip.
  Value Certain = known(1);
  /// The first branch or loop at which threads parted and have not yet met.
  const Node *Parting = nullptr;
  std::vector<std::pair<const Node *, ArmPath>> PartialBarriers;
  /// How many enclosing branches, and whether an earlier jump, might part the
  /// threads if the block's shape or the callers were not as guessed.
  unsigned Doubts = 0;
  bool FollowsDoubtfulJump = false;
  /// No arrival is known to be better than this.
  Arrival BestArrival = Arrival::Block;

  std::vector<SharedObject> Objects;
  llvm::DenseMap<const void *, unsigned> ObjectIds;
  llvm::DenseMap<int64_t, uint64_t> SharedWords;
  /// The shared addresses that are stored at places other than variables.
  std::map<Term, Value> Kept;
  std::vector<Closure> Closures;
  /// The initialisers of constant arrays, by the unknowns for their addresses.
  llvm::DenseMap<uint64_t, const Node *> Tables;
  llvm::DenseMap<int64_t, const Function *> FunctionPointers;
  /// The LaterTrip in which each was first made.
  llvm::DenseMap<const Node *, uint64_t> SeenAccesses;
  llvm::StringMap<Value> Builtins;

  /// A hash of the unknown conditions that have been tested.
  uint64_t Tested = 0;
  /// Counts shared accesses and barriers.
  uint64_t Events = 0;
  uint64_t Barriers = 0;
  uint64_t Seeds = 0;
  uint64_t Work = 0;
  /// Whether the innermost loop may or may not have ended before this trip.
  bool InUnsureTrip = false;
  /// Names the innermost loop that is in a later trip; 0 if none is.
  uint64_t LaterTrip = 0;
  /// Whether threads order their accesses themselves until the next barrier.
  bool IsSelfOrdered = false;
  bool HasGivenUp = false;
};

/// The size that accesses of a type are taken to have.
uint64_t sizeOf(const Type *T);
/// The type of an expression, also where a template leaves it open.
const Type *typeOf(const Node &N);
bool isAddress(const Type *T);
/// Whether the expression designates an object, which evaluating it reads.
bool isObject(const Node &N);
/// Whether a library's function or operator gives a reference that is followed.
bool isLibraryObject(const Node &N);
/// A function of one integer's bits, as `__clz` is; null for any other.
Value applyToBits(llvm::StringRef Name, const Value &Operand);
/// A record or an array of which no part has been set.
Value blankRecord(uint64_t Seed);
inline bool isKind(const Type *T, TypeKind Kind) {
  return T && T->Kind == Kind;
}

} // namespace wavelift::lockstep

#endif
