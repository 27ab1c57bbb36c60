// The state of one proof, and the functions that its files call in each other.
// WidthProof.h lists the forms that it accepts.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_PROOF_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_PROOF_H

#include "Value.h"
#include "Width/WidthProof.h"
#include "llvm/ADT/MapVector.h"

namespace wavelift::width {

using Action = llvm::function_ref<void()>;

/// Where the paths that leave a function, a loop or a switch come together.
struct Exit {
  State Joined{.IsDead = true};
  /// How many jumps have come here.
  unsigned Jumps = 0;
  /// How many loops were dealing out items at its start.
  size_t Dealings = 0;
};

/// How a shared array has been indexed, each way with one place that does so.
struct ArrayUses {
  const Node *ByWarp = nullptr;
  const Node *ByLane = nullptr;
  const Node *Otherwise = nullptr;
};

struct Proof {
  Proof(const Program &Code, const Function &Kernel, const LaunchShape &Shape)
      : Code(Code), Shape(Shape), Where(Shape), Inlining{&Kernel} {}

  /// The kernel is not shown to be right at both widths. The first reason is
  /// kept.
  void reject(const Node &At, const llvm::Twine &Why);
  /// Counts a step, and tells whether the proof has ended.
  bool isOver(const Node &At);

  const Program &Code;
  const LaunchShape &Shape;
  Positions Where;
  WidthProof Result;
  State Now;

  Exit *Returns = nullptr, *Breaks = nullptr, *Continues = nullptr;
  /// The jumps whose targets have not been reached yet.
  unsigned OpenJumps = 0;
  /// The items of the loops around, outermost first.
  llvm::SmallVector<Use, 3> Dealt;
  std::vector<const Function *> Inlining;
  std::optional<Value> This;
  llvm::MapVector<const Variable *, ArrayUses> Shared;
  /// Whether a trip is only being tried, to see what it changes.
  bool IsTrial = false;
  unsigned Steps = 0, Depth = 0;
};

/// \name Value.cpp
/// @{
Value junk(Proof &P, Value From, const Node &At, llvm::StringRef Why);
/// Adds what \p From depends on. Two uses of one digit make Junk.
void absorb(Value &Into, const Value &From, const Node &At);
/// The value with the items that its number is made of among its Uses.
Value settle(Proof &P, Value Of, const Node &At);
/// Some function of the operands, which must be Data.
Value functionOf(Proof &P, llvm::ArrayRef<Value> Operands, const Node &At);
/// One of two values, as \p Control decides.
Value choose(Proof &P, const Value &A, const Value &B, const Value &Control,
             const Node &At);
/// Rejects a settled value unless all threads here have a meaningful one.
bool observe(Proof &P, const Value &Of, const Node &At);
/// @}

/// \name Shares.cpp
/// @{
Reduction reductionOf(Operator Op);
Reduction reductionOf(llvm::StringRef Name);
/// Whether the value changes nothing when the reduction takes it in.
bool isNeutral(std::optional<double> Number, Reduction By, const Type &Of);
Value combine(Proof &P, Value A, Value B, Reduction By, const Node &At,
              const Type &Of);
Value reduceLanes(Proof &P, Value Lanes, Reduction By, const Node &At,
                  const Type &Of);
/// What a gatherer holds after its loop.
Value finishGathering(Proof &P, const Value &Start, Value Grown,
                      const Node &At);
/// A share that is no longer spread over anything is Data.
Value completed(Value Share);
Value convertShare(Proof &P, Value Share, const Node &At, const Type &From,
                   const Type &To);
/// @}

/// \name Paths.cpp
/// @{
/// The cells that differ between two states.
std::vector<Cell> differences(const State &A, const State &B);
State join(Proof &P, State A, const State &B, const Node &At);
void narrow(Proof &P, const Value &Condition, const Node &At);
void jump(Proof &P, Exit &To, const Node &At);
void arrive(Proof &P, Exit &From, const Node &At);
/// Runs each arm with what the condition shows there, and joins them.
void branch(Proof &P, const Node &Condition, Action Then, Action Else);
/// For `a < b` and its kin, a value that is negative where it holds.
std::optional<Value> differenceOf(Proof &P, const Node &Comparison);
/// @}

/// \name Locals.cpp, Memory.cpp and SharedArrays.cpp
/// @{
Value lookUp(Proof &P, const State &In, Cell Where, const Node &At);
Value loadLocal(Proof &P, const Value &Address, const Node &At, const Type &Of);
void storeLocal(Proof &P, const Value &Address, Value New, const Node &At,
                const Type &Of);
Value load(Proof &P, const Value &Address, const Node &At, const Type &Of);
void store(Proof &P, const Value &Address, const Value &New, const Node &At,
           const Type &Of);
void updateAtomically(Proof &P, const Value &Address, const Value &Operand,
                      Reduction By, const Node &At, const Type &Of);
void passBarrier(Proof &P, const Node &At);
/// These give none, or false, for an array that is not one of slots.
std::optional<Value> loadSlot(Proof &P, const Value &Address, const Node &At,
                              const Type &Of);
bool storeSlot(Proof &P, const Value &Address, const Value &New, const Node &At,
               const Type &Of, Reduction By);
void checkArrays(Proof &P);
/// @}

/// \name Expressions.cpp, Calls.cpp and WarpIntrinsics.cpp
/// @{
Value evaluate(Proof &P, const Node &N);
/// A pointer to what the expression designates.
Value addressOf(Proof &P, const Node &N);
bool isSameText(const Node &A, const Node &B);
/// Carries out `if (e > v) v = e;` and its kin, if that is what \p N is and `v`
/// is a share.
std::optional<Value> keepExtreme(Proof &P, const Node &N);
Value call(Proof &P, const Node &N);
Value callWarpIntrinsic(Proof &P, const Node &N);
/// Runs the loop if it is a tree of shuffles over all lanes.
bool runShuffleTree(Proof &P, const Node &Loop);
/// @}

/// \name Statements.cpp, Loops.cpp and DealingLoops.cpp
/// @{
void execute(Proof &P, const Node *N);
void runLoop(Proof &P, const Node &Loop);
/// The body and the step.
void runTrip(Proof &P, const Node &Loop, Action Body);
/// Runs a loop whose trips are the same at both widths.
void runSteadyLoop(Proof &P, const Node &Loop);
/// Runs the loop if its stride depends on the width. \p Tried is the state
/// after one trip.
bool runDealingLoop(Proof &P, const Node &Loop, const State &Tried);
/// @}

inline bool isShared(const Variable *Var) {
  return Var && Var->Class >= Storage::Shared;
}

} // namespace wavelift::width

#endif
