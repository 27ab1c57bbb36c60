// A wavefront: its registers, its call stack, and where each lane is.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_WAVE_H
#define WAVELIFT_LIB_SIM_EXECUTE_WAVE_H

#include "Checkers/FreshValues.h"
#include "Code.h"
#include "PrivateStack.h"
#include "wavelift/Sim/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/ADT/bit.h"

namespace wavelift::sim {

class Block;

class Wave {
public:
  enum class State {
    Running,
    /// Letting the others run, since it may be waiting for one of them.
    Yielded,
    AtBarrier,
    /// About to touch what other blocks may be using. See Grid.cpp.
    NeedsTurn,
    /// Done with all that, and letting the others get as far.
    PastTurns,
    Finished,
    Faulted
  };

  Wave(Block &Owner, unsigned Index, unsigned Size, unsigned Threads);
  void start() {
    Pauses = false;
    Stack.popTo(0);
    if (Fresh.isFollowing())
      Fresh.clear();
    Next = Ops;
    if (Active != Launched)
      activate(Launched);
    Status = State::Running;
    IterationsLeft = TimeSlice;
    Mode = Clock = GridPhase = 0;
  }
  /// Runs each that can until its state changes. Returns the first that has not
  /// finished then, or \p End.
  static Wave *runUntilOneStops(Wave *First, Wave *End);

  const uint64_t *in(Reg Row) const {
    return Bases[Row / ConstantFlag] + Row % ConstantFlag;
  }
  uint64_t *out(Reg Row) { return Registers + Row; }
  /// Tells a row from those of the other calls in progress.
  size_t rowNumber(Reg Row) const { return Frames.back().RegisterBase + Row; }
  /// Right after a call its parameters, and after a return its results.
  llvm::ArrayRef<Reg> rowsJustPassed() const {
    return Next == Ops ? llvm::ArrayRef(Frames.back().Code->Parameters)
                       : llvm::ArrayRef(Next[-1].Out);
  }
  /// The value in the first active lane.
  uint64_t uniform(Reg Row) const { return in(Row)[FirstLane]; }
  void broadcast(Reg Row, uint64_t Value) {
    std::fill(out(Row) + FirstLane, out(Row) + EndLane, Value);
  }
  void copyActive(uint64_t *To, const uint64_t *From) const;

  LaneMask active() const { return Active; }
  bool isActive(unsigned Lane) const { return Active >> Lane & 1; }
  /// The active lanes lie in [firstLane, endLane).
  unsigned firstLane() const { return FirstLane; }
  unsigned endLane() const { return EndLane; }
  /// The active lanes in which Row is true.
  LaneMask lanesWhere(Reg Row) const;
  template <class Fn>
  [[gnu::always_inline]] void forEachActive(const Fn &Visit) const {
    if (Contiguous) {
      for (unsigned Lane = FirstLane, End = EndLane; Lane < End; ++Lane)
        Visit(Lane);
      return;
    }
    for (LaneMask Rest = Active; Rest; Rest &= Rest - 1)
      Visit(llvm::countr_zero(Rest));
  }

  /// Sends the lanes in Taken to one operation and the rest to another.
  void branch(LaneMask Taken, uint32_t IfTaken, uint32_t Otherwise);
  void jump(uint32_t Target);
  /// Starts a loop's next iteration.
  void repeat(uint32_t Header);
  /// Calls for some active lanes; the others come back to Site afterwards.
  void call(const Op &Site, const FunctionCode &Callee, LaneMask Lanes,
            llvm::ArrayRef<Reg> Arguments);
  void leave(llvm::ArrayRef<Reg> Results);
  /// Stops in a way that runs the current operation again on resuming.
  void retryAfter(State Reason);
  /// Whether the block may use what others share; if not, arranges a retry.
  bool awaitTurn();
  /// The same, for an operation by which a block may be waiting for another.
  bool takeTurn();
  /// Whether it can come to no operation that needs the turn.
  bool isPastTurns() const;

  unsigned threadOf(unsigned Lane) const { return Index * Size + Lane; }
  /// The operation that is running or that ran last, and then the calls that
  /// led to it.
  llvm::SmallVector<const Op *> backtrace() const;
  /// The top bit is clear, so that it can be the key of a DenseMap.
  uint64_t hashBacktrace() const {
    return hashPlace(Next, Frames.back().CallersHash);
  }
  /// The same for the operation before \p After, by default in the kernel
  /// itself.
  static uint64_t hashPlace(const Op *After, uint64_t CallersHash = 0) {
    return (CallersHash + reinterpret_cast<uintptr_t>(After)) >> 1;
  }
  bool isInCall() const { return Frames.size() > 1; }
  /// Makes \p Earlier count as the running operation while \p Tell runs.
  void lookBackAt(const Op &Earlier, llvm::function_ref<void()> Tell);
  /// A report about a lane at the current operation.
  Report describe(unsigned Lane, llvm::StringRef Kind,
                  const llvm::Twine &Text) const;
  /// Files a report and ends the kernel.
  void fail(Report Fault);
  void fail(llvm::StringRef Kind, const llvm::Twine &Text) {
    fail(describe(FirstLane, Kind, Text));
  }

  Block &Owner;
  const unsigned Index;
  const unsigned Size;
  /// The lanes that have a thread.
  const LaneMask Launched;
  State Status = State::Finished;
  Coordinates Position = {};
  PrivateStack Stack;
  FreshValues Fresh;
  /// The hardware's MODE register, which holds the rounding modes.
  uint32_t Mode = 0;
  uint64_t Clock = 0;
  /// The phase of the grid's barrier that it waits for, or zero.
  uint64_t GridPhase = 0;

private:
  /// Loop iterations before the other wavefronts get to run.
  static constexpr unsigned TimeSlice = 256;

  struct Waiting {
    const Op *At;
    LaneMask Lanes;
  };
  struct Frame {
    const FunctionCode *Code;
    const Op *Site;
    size_t RegisterBase;
    size_t StackDepth;
    uint64_t CallersHash;
    /// The earliest comes last.
    llvm::SmallVector<Waiting, 4> Queue;
  };

  /// Rows start on cache lines, which vector accesses then never straddle.
  struct alignas(64) Line {
    static constexpr size_t Words = 8;
    uint64_t Lanes[Words];
  };

  uint64_t *words() { return reinterpret_cast<uint64_t *>(Storage.data()); }
  /// Returns the number of steps.
  uint64_t run();
  void step();
  bool runCompiled(Stretch &Part);
  bool leaveStretch(const Stretch &Part, LaneMask Undone, bool HasStored);
  void noteRun(Stretch &Part, unsigned Premises);
  void activate(LaneMask Lanes) {
    Active = Lanes;
    FirstLane = llvm::countr_zero(Lanes);
    EndLane = MaxLanes - llvm::countl_zero(Lanes);
    Contiguous = llvm::isShiftedMask_64(Lanes);
  }
  void wait(const Op *At, LaneMask Lanes);
  void resumeEarliest();
  void selectFrame();

  const Op *Next = nullptr;
  const Op *Ops = nullptr;
  /// Whether it is to stop once it is past the turns.
  bool Pauses = false;
  /// While the interpreter takes some lanes through a stretch, where the others
  /// wait for them, if that is in the middle of a block.
  const Op *Meeting = nullptr;
  /// Stretch::GroupsInRows, if that holds.
  const uint8_t Shape;
  uint32_t Random = 0;
  uint64_t *Registers = nullptr;
  /// The registers and the constants.
  const uint64_t *Bases[2] = {};
  LaneMask Active = 0;
  unsigned FirstLane = 0;
  unsigned EndLane = 0;
  bool Contiguous = false;
  unsigned IterationsLeft = 0;
  std::vector<Frame> Frames;
  std::vector<Line> Storage;
};

} // namespace wavelift::sim

#endif
