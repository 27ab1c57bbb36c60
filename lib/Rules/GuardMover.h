// Rewrites code that only some threads run so that all threads pass through it,
// and the others do nothing but wait at its barriers:
//
//   if (tid < 32) {               if (tid < 32) first();
//     first();                    __syncthreads();
//     /* barrier */       ==>     if (tid < 32) second();
//     second();
//   }
//
// The guard moves into blocks, branches, loops and helpers as far as barriers
// require. Each thread still does what it did, in the same order. Code in which
// that is not certain is declined.

#ifndef WAVELIFT_RULES_GUARDMOVER_H
#define WAVELIFT_RULES_GUARDMOVER_H

#include "SourceLines.h"
#include "StatementIndex.h"

namespace wavelift {

/// A statement in which threads read the slots that others write.
struct Step {
  /// The reads to make first, into temporaries, with a barrier after them.
  std::vector<const Node *> Reads;
};

/// What a rewrite is to achieve. Statements are named by their own text.
struct Rewrite {
  /// Who must arrive together.
  Arrival Scope = Arrival::Block;
  /// The barriers to add.
  std::map<Place, Point> Barriers;
  std::map<Range, Step> Steps;
  /// If not empty, the steps are not split, but get these guards, which leave
  /// out the threads whose results are not needed.
  Narrowings Narrowed = Narrowings();
  /// The statements that hold one of those, and so are taken apart, and the
  /// names of the helpers that do.
  std::set<Range> Holders;
  /// Whether the barriers that are already there are the ones to reach, so that
  /// jumps are folded and loops padded. New ones are then added only in the
  /// code that this takes apart.
  bool MendsExisting = false;
  /// Whether helpers restate their callers' guard instead of being passed it.
  bool RestatesGuard = false;
  std::string BarrierText = "__syncthreads();";
};

class GuardMover {
public:
  GuardMover(const Program &Code, TextReader Read, const Rewrite &Wanted);

  /// Rewrites a statement that all threads reach.
  void rewrite(const Node &Statement);
  /// Rewrites what needs it in a function's body.
  void rewriteBody(const Function &F, bool TakesGuard);
  /// Inserts the barriers that no rewritten region holds, and gives all edits.
  /// None if anything was declined.
  std::optional<std::vector<Edit>> finish();

  /// The helpers that have gained a parameter, by their names' places.
  std::set<Range> guardedHelpers() const;
  /// The wanted barriers that the rewritten regions hold.
  const std::set<Place> &written() const { return Written; }
  /// What was declined first, and why.
  const Note &obstacle() const { return Obstacle; }

private:
  /// One condition of a guard.
  struct Clause {
    std::string Text;
    /// What it was copied from; null for a flag.
    const Node *From = nullptr;
    /// Whether threads that fail it do nothing further in the function.
    bool IsFinal = false;
  };
  using Guard = std::vector<Clause>;

  /// A flag that stands for the jumps to one target.
  struct Fold {
    const Node *Target = nullptr;
    NodeKind Jump = NodeKind::Return;
    std::string Flag;
  };
  /// The state of the function that is being rewritten.
  struct Context {
    const Function *In;
    SourceLines Source;
    /// The outermost statement that the guard has moved into.
    const Node *Region = nullptr;
    /// The statement that the innermost guard is for, if not the whole region.
    const Node *Scope = nullptr;
    /// How many branches have become guards inside the innermost loop.
    unsigned OpenBranches = 0;
    std::set<std::string> Names;
    /// The variables that hold no meaningful value in idle threads.
    llvm::DenseSet<const Variable *> Stale;
    /// The variables that steer the loops around the current statement.
    std::vector<const Variable *> Counters;
    std::vector<Fold> Folds;
    bool UsedGuard = false;
  };
  /// A statement, or the statements of one use of a macro.
  struct Item {
    llvm::ArrayRef<const Node *> Statements;
    Range Text;
    /// The comments and pragmas before it.
    Lines Lead;

    const Node &front() const { return *Statements.front(); }
  };
  struct Helper {
    std::string GuardText;
    bool TakesGuard = false;
  };

  // GuardMover.cpp
  Lines decline(const Node &At, llvm::StringRef Reason);
  Context contextFor(const Function &F, Range Level) const;
  std::string text(const Node &N, llvm::ArrayRef<Edit> Changes = {});
  std::string operand(const Node &N);
  std::string textOf(const Guard &G);
  Lines copy(const Item &Each, llvm::ArrayRef<Edit> Changes = {});
  Lines guarded(const Guard &G, Lines Body, bool NeedsBraces);
  Lines barrierAt(const Node &Statement, Point::Side Side);
  bool isBesideNewBarrier(const Node &Statement) const;
  bool needsAll(const Node &Statement, const Guard &G) const;
  bool isSteady(const Node *Expression) const;
  void dropImpliedBy(const Node &Test, Guard &G);
  static void dropImplied(Guard &G, llvm::StringRef Thread, int64_t Limit);
  std::string orElse(const Guard &G, const std::string &Value, const Type *Of,
                     const Node &At, const Variable *Like = nullptr);
  void insertBarrier(Point Where);

  // GuardMoverBlocks.cpp
  std::vector<Item> itemsOf(llvm::ArrayRef<const Node *> Statements,
                            const Guard &G, const Node *Block);
  Lines emitList(llvm::ArrayRef<const Node *> Statements, Guard G,
                 const Node *Block, bool KeepsEdges = true);
  void replaceList(llvm::ArrayRef<const Node *> Statements, Guard G,
                   const Node *Block);
  Lines emitArm(const Node &Arm, const Guard &G);
  Lines emitSegment(llvm::ArrayRef<Item> Items, const Guard &G);
  std::optional<Edit> mergeGuard(const Node &Statement, Guard G);
  Lines emitRun(llvm::ArrayRef<Item> Items, const Guard &G);
  bool standsAlone(const Item &Each, uint32_t RunEnd, const Guard &G) const;
  Lines emitAlone(const Item &Each, const Guard &G);
  Lines emitDeclaration(const Item &Each, const Guard &G);
  Lines emitReturn(const Item &Each, const Guard &G);
  void markStale(const Node &Statement);
  void markStaleAcrossTrips(const Node &Loop);

  // GuardMoverJumps.cpp
  std::vector<const Node *> jumpsOutOf(const Node &Statement) const;
  bool partsThreads(const Node &Jump) const;
  bool isSteadyJump(const Node &Statement) const;
  const Fold *foldFor(const Node &Jump) const;
  std::vector<Edit> foldJumps(const Node &Statement, bool IsGuarded);
  bool skipsBarrier(const Node &Jump) const;
  std::vector<const Node *> jumpsToFold(const Node &Statement,
                                        const Node &Block) const;
  bool startsFold(llvm::ArrayRef<Item> Rest, const Node *Block) const;
  size_t openFold(llvm::ArrayRef<Item> Rest, const Node &Block, Guard &G,
                  Lines &Out);
  bool breaksApart(const Node &Loop) const;
  bool foldBreaks(const Node &Loop, Guard &G, Lines &Out);
  std::string closeFold() const;
  std::string negated(const Node &Condition);

  // GuardMoverControl.cpp
  Lines emitHolder(const Item &Each, const Guard &G);
  Lines looseComments(const Node &Control);
  bool mustOpen(const Node &If, const Guard &G) const;
  Lines emitIf(const Node &If, const Guard &G);
  Lines openIf(const Node &If, const Guard &G);
  Lines emitLoop(const Node &Loop, Guard G, Lines Lead);
  bool isSteadyUpdate(const Node *Part, const Guard &G) const;
  Range headRangeOf(const Node &Loop) const;
  std::string headOf(const Node &Loop, llvm::ArrayRef<Edit> Changes = {});
  bool isUsedAfter(const Variable &Var, const Node &Statement) const;
  bool outlivesRegion(const Variable &Var, const Guard &G) const;

  // GuardMoverPadding.cpp
  bool isSafeWhenIdle(const Node *Expression, bool AsAddress = false) const;
  bool staysFailed(const Node &Loop, const Guard &G) const;
  Lines voteOnTrips(const Node &Loop, const Guard &G);
  Lines padLoop(const Node &Loop, Guard G);
  std::optional<std::string> uniformHead(const Node &Loop, Lines &Body);

  // GuardMoverSteps.cpp
  Lines emitStep(const Item &Each, const Step &Racing, const Guard &G);
  Lines narrowStep(const Item &Each, const Narrowing &To, Guard G);
  Lines splitStep(const Item &Each, const Step &Racing, const Guard &G);
  std::optional<Guard> guardOfRead(const Node &Read, const Node &Statement,
                                   Guard G);

  // GuardMoverCalls.cpp
  Lines emitCall(const Item &Each, const Guard &G);
  std::vector<Edit> passGuard(const Node &Call, const Guard &G);
  std::optional<Guard> restate(const Guard &G, const Node &Call,
                               const Function &Callee);
  bool rewriteHelper(const Function &F, Guard G,
                     llvm::DenseSet<const Variable *> Stale);
  void addParameter(const Function &F, const std::string &Name);
  const Function &asWritten(const Function &F) const;

  const Program &Code;
  const StatementIndex &Index;
  TextReader Read;
  const Rewrite &Wanted;
  Context *Here = nullptr;
  std::map<Range, Helper> Helpers;
  /// The helpers that are being rewritten, against recursion.
  std::vector<Range> Active;
  /// The names that earlier regions have declared in each function.
  std::map<Range, std::set<std::string>> NamesIn;
  std::set<Place> Written;
  std::vector<Edit> Edits;
  Note Obstacle;
};

} // namespace wavelift

#endif
