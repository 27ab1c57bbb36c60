// Shows that a kernel, under one shape of launch, computes the same at 32 and
// at 64 lanes, up to the rounding of its reductions.
//
// The kernel is interpreted with its helpers inlined. Integers are polynomials
// in the thread's position. Such a value may become an address or data only as
// an Item. What a thread gathers from its share of the items is partial, and
// may leave the kernel only after its whole team's shares have been combined.

#ifndef WAVELIFT_ANALYSIS_WIDTHPROOF_H
#define WAVELIFT_ANALYSIS_WIDTHPROOF_H

#include "LaneAlgebra.h"

namespace wavelift {

struct WidthProof {
  std::optional<Note> Doubt;
  std::set<WidthRepair> Repairs;
  /// The names of the intrinsics and of the uses of `warpSize` that it covers.
  std::set<Range> Sites;
  /// A floating-point reduction, if there is one.
  Range Rounding;
  /// What would be wrong even in code that was meant for HIP. These are found
  /// despite any doubt.
  Range MaskOfAbsentLanes;
  Range SlotsOfNarrowWarps;
};

WidthProof proveAnyWidth(const Program &Code, const Function &Kernel,
                         const LaunchShape &Shape);

/// Whether the node calls one of warpIntrinsics().
bool isWarpCall(const Node &N);
/// The mask that such a call takes, if it takes one.
const Node *maskOf(const Node &Call);
/// Whether the expression is a constant with all of 32 or 64 bits set.
bool isFullMask(const Node &Mask);
/// Whether a mask has 64 bits when it is compiled for AMD.
bool isWideMask(const Node &Mask);

/// The 0 or 1 that a sum or a product may start from, as a floating-point
/// literal; or the 0 of a vector or a list of zeros.
std::optional<int64_t> neutralValue(const Program &Code, const Node &N);

/// The operations that can combine many values in any order, as a set.
enum Fold : uint8_t {
  BySum = 1,
  ByProduct = 2,
  ByXor = 4,
  ByAnd = 8,
  ByOr = 16,
  ByMin = 32,
  ByMax = 64,
  ByAnything = 127,
};
/// The Fold that an operator or a function is, or 0.
unsigned foldOf(Operator Op);
unsigned foldOf(llvm::StringRef Name);

class WidthProver {
public:
  WidthProver(const Program &Code, const LaunchShape &Shape)
      : Code(Code), Shape(Shape), Algebra(Shape) {}

  WidthProof run(const Function &Kernel);

private:
  /// How a shared array is indexed.
  enum class Access { PerLane, PerWarp, Other };

  struct Value {
    Polynomial Number;
    Team Across = Team::None;
    bool IsPartial = false;
    /// Whether lanes may disagree on it, for other reasons than Number shows.
    bool Varies = false;
    /// The Ranks that it depends on, other than through an item.
    unsigned Ranks = 0;
    /// The Ranks in which only the first member has a meaningful value.
    unsigned OnlyFirst = 0;
    /// Whether it was combined across lanes on each of their turns.
    bool HasTurns = false;
    /// Whether a block's warps still hold separate shares of it.
    bool IsWarpShare = false;
    /// Whether it is, or points to, the slot of a warp that is picked by a
    /// lane or by a loop over all of them.
    bool IsSlot = false;
    /// For a pointer into shared memory, whether it is to the warp's own slot.
    bool IsOwnSlot = false;
    /// What it points into, if that is shared or local; and how many of that
    /// array's subscripts it has had.
    const Variable *Base = nullptr;
    unsigned Depth = 0;
    /// Whether a loop or a reduction has folded several items into it, and
    /// whether that loop is still at it.
    bool IsGathered = false, IsGrowing = false;
    /// Whether threads that have no item hold a stand-in for one.
    bool IsPadded = false;
    /// The Folds that would combine such shares differently at another width.
    unsigned Spoiled = 0;

    void absorb(const Value &Other);
    bool isShare() const { return IsGathered || IsPadded; }
    void spoilAllBut(unsigned Folds) { Spoiled |= ByAnything & ~Folds; }
    /// Records that any number of threads have this value in their \p Share.
    void repeatIn(Value &Share) const;
  };

  /// What is known on the way to a statement.
  struct Path : Guards {
    /// All that the conditions depended on.
    Value Control;
    /// The team of which only the first member is here.
    Team Leads = Team::None;
    bool IsFirstWarp = false;
  };

  struct State {
    llvm::DenseMap<const Variable *, Value> Variables;
    Path Known;
    bool IsDead = false;
  };

  /// Where the paths that leave a function, a loop or a switch come together.
  struct Exit {
    State Joined = {llvm::DenseMap<const Variable *, Value>(), {}, true};
    std::optional<Value> Result;
    /// What decided which threads took it.
    Value Control;
    /// Whether it cuts short a thread's share of some items.
    bool EndsShare = false;
    Team Striding = Team::None;
  };

  // WidthProofValues.cpp
  void doubt(const Node &Where, const llvm::Twine &Why);
  bool isTooLarge(const Node &N);
  Value fresh() { return {Algebra.fixed()}; }
  Value fresh(const Value &From);
  Value settle(Value Of, const Node &Where);
  Value data(const Node &N) { return settle(evaluate(N), N); }
  Value evaluate(const Node &N);
  Value arithmetic(const Node &N, Operator Op, const Value &A, const Value &B);
  Value convert(const Value &From, unsigned Keeps);
  Value cast(const Node &N);
  Value unary(const Node &N);
  Value choose(const Node &N);
  Value assign(const Node &N);
  void write(const Node &Target, const Value &New);
  Value address(const Node &N);
  Value offset(Value Pointer, const Value &Index, const Node &Where);
  Value load(const Value &Address, const Node &Where);
  void store(const Value &Address, const Value &New, const Node &Where);
  void checkArrays();

  // WidthProofShares.cpp
  void checkTeam(const Value &Of, const Node &Where);
  void checkMeaningful(const Value &Of, unsigned Ranks, const Node &Where);
  bool isEveryShare(const Value &Shares) const;
  bool runsEquallyOften(Team Covered) const;
  Value completeBlock(const Value &Shares);
  Value combine(const Value &Lanes, unsigned By, const Node &Where);
  Value loadShared(const Value &Address, const Node &Where);
  void storeShared(const Value &Address, const Value &New, const Node &Where);
  void storeGlobal(const Value &Address, const Value &New, const Node &Where);
  Value atomic(const Node &N);

  // WidthProofFolds.cpp
  void applyTo(Value &Result, const Node &N, Operator Op, const Value &A,
               const Value &B) const;
  void applyTo(Value &Result, const Node &Call,
               llvm::ArrayRef<Value> Operands) const;
  void checkFold(const Value &Shares, unsigned By, const Node &Where);
  /// Whether a path is that of the threads beyond the \p Other path's items.
  static bool isPadding(const Path &Own, const Path &Other);

  // WidthProofFlow.cpp
  void execute(const Node *N);
  State test(const Node &Condition);
  void compare(const Node &N, State &IfTrue, State &IfFalse);
  bool comparePosition(const Polynomial &A, Operator Op, const Polynomial &B,
                       State &IfTrue, State &IfFalse);
  Value merge(const Value &A, const Value &B);
  State join(State A, const State &B);
  void resume(const Path &Before);
  void leave(Exit &To);
  void branch(const Node &N);
  void select(const Node &N);
  void jump(const Node &N);

  // WidthProofLoops.cpp
  bool reduceAcrossLanes(const Node &Loop);
  struct Trips {
    /// The team that shares them.
    Team Among = Team::None;
    bool CountWarps = false;
    /// Whether they take the items that an earlier loop has left.
    bool GoOn = false;
    /// The variables that carry something from one to the next.
    std::vector<const Variable *> Gatherers;
    /// What each of them holds before the first.
    std::vector<Value> Starts;
  };
  Polynomial strideOf(const Node &Target, const Node &Loop,
                      llvm::ArrayRef<const Node *> Updates);
  Team share(Polynomial &Counter, const Polynomial &Stride);
  Trips enterLoop(const Node &Loop, const Node *Condition,
                  llvm::ArrayRef<const Node *> Updates);
  void startGathering(const Trips &Loop, const Value &Share, const Node &Where,
                      const Node *Condition,
                      llvm::ArrayRef<const Node *> Updates);
  void finishGathering(Value &Gathered, const Trips &Loop, const Node &Where);
  void loop(const Node &N, const Node *Condition, const Node *Step,
            const Node &Body);

  // WidthProofCalls.cpp
  Value call(const Node &N);
  Value inlined(const Node &N, const Function &F);
  Value warpCall(const Node &N);
  Value shuffle(const Node &N, llvm::ArrayRef<const Node *> Operands);
  void widenMask(const Node &Mask);
  void widenBallot(const Node &Ballot);

  const Program &Code;
  const LaunchShape &Shape;
  LaneAlgebra Algebra;
  WidthProof Proof;
  State Now;
  std::vector<const Function *> Stack;
  Exit *Returns = nullptr, *Breaks = nullptr, *Continues = nullptr;
  /// The widest team that shares the trips of an enclosing loop.
  Team Striding = Team::None;
  /// Whether the lanes of a warp share the trips of an enclosing loop.
  bool LanesTakeTurns = false;
  /// What the last shuffle of a reduction gives once all its steps are done.
  std::optional<Value> Reduced;
  unsigned Steps = 0, Depth = 0;
  /// What was stored in each shared array, and how each dimension was indexed.
  llvm::DenseMap<const Variable *, Value> Shared;
  struct Dimension {
    const Variable *Array;
    unsigned Depth;
    std::map<Access, const Node *> Uses;
  };
  std::vector<Dimension> Dimensions;
};

} // namespace wavelift

#endif
