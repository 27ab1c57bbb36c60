// Each conflict comes with the points that lie between its two accesses, so the
// barriers are a small set of points that has one for every conflict. A point
// that only some threads reach needs the guards around it moved; a conflict
// with no point at all is inside one step, which is narrowed or split.

#include "RacePlanner.h"
#include "Definitions.h"
#include "wavelift/Core/Edits.h"

using namespace llvm;

namespace wavelift {

bool separates(const std::map<WrittenPoint, Point> &Barriers,
               const Conflict &Race) {
  return !Barriers.empty() && any_of(Race.Cuts, [&](const Cut &Each) {
    return Barriers.contains(writtenPointOf(Each.Where));
  });
}

static bool isOnPath(const CallPath &Path, const Node *Statement) {
  return isWithin(Path.At, Statement) || any_of(Path.Calls, [&](auto *Call) {
           return isWithin(Call, Statement);
         });
}

static bool isCandidate(const StatementIndex &Index, const Conflict &Race,
                        const Cut &Each) {
  // Other code that happens to run between the two is no place for it.
  const Node *Parent = Each.Where.Statement->Parent;
  return !Each.InEndedLoop && !Race.InOppositeArms &&
         (isOnPath(Race.First, Parent) || isOnPath(Race.Second, Parent)) &&
         (Each.Where.At != Point::Leaving ||
          isOnPath(Race.First, Each.Where.Statement)) &&
         Index.canHoldBarrier(Each.Where);
}

static bool isOpen(const StatementIndex &Index, const Conflict &Race,
                   const Cut &Each, Arrival Scope) {
  // Both lanes must wait there, so no branch may hold just one of the accesses.
  const Node *Parent = Each.Where.Statement->Parent;
  if (Scope == Arrival::Some && !Index.allArrive(Each.Where, Arrival::Warps) &&
      Parent->Parent &&
      !(isOnPath(Race.First, Parent) && isOnPath(Race.Second, Parent)))
    return false;
  return Each.AllPass && Index.allArrive(Each.Where, Scope) &&
         isCandidate(Index, Race, Each);
}

bool hasOpenCut(const StatementIndex &Index, const Conflict &Race,
                Arrival Scope) {
  return any_of(Race.Cuts, [&](const Cut &Each) {
    return isOpen(Index, Race, Each, Scope);
  });
}

/// Of the cuts that separate the most races, one that the other callers of the
/// second access's helper do not pay for.
static std::optional<Point> bestCut(const StatementIndex &Index,
                                    ArrayRef<const Conflict *> Races,
                                    function_ref<bool(const Cut &)> IsAllowed) {
  struct Tally {
    size_t Races = 0;
    const Conflict *Last = nullptr;
  };
  std::map<WrittenPoint, Tally> Separated;
  for (const Cut &Each : Races.front()->Cuts)
    if (IsAllowed(Each))
      Separated[writtenPointOf(Each.Where)];
  if (Separated.empty())
    return std::nullopt;
  for (const Conflict *Race : Races)
    for (const Cut &Each : Race->Cuts)
      if (auto It = Separated.find(writtenPointOf(Each.Where));
          It != Separated.end())
        It->second.Races += std::exchange(It->second.Last, Race) != Race;
  std::optional<Point> Best;
  std::tuple<size_t, bool, bool, bool> BestScore;
  for (const Cut &Each : Races.front()->Cuts) {
    if (!IsAllowed(Each))
      continue;
    const Node &Statement = *Each.Where.Statement;
    WrittenPoint At = writtenPointOf(Each.Where);
    std::tuple Score(Separated[At].Races, listOf(Statement) != nullptr,
                     At.first == Statement.Site,
                     isOnPath(Races.front()->First, Statement.Parent) ||
                         !Index.hasSeveralCallers(Statement));
    if (!Best || Score > BestScore) {
      Best = Each.Where;
      BestScore = Score;
    }
  }
  return Best;
}

std::optional<Point> chooseCut(const StatementIndex &Index,
                               ArrayRef<const Conflict *> Races,
                               Arrival Scope) {
  return bestCut(Index, Races, [&](const Cut &Each) {
    return isOpen(Index, *Races.front(), Each, Scope);
  });
}

std::optional<Point> chooseCutBesideBarrier(const Program &Code,
                                            ArrayRef<const Conflict *> Races) {
  return bestCut(Code.facts<indexStatements>(), Races, [&](const Cut &Each) {
    const Node *Parent = Each.Where.Statement->Parent;
    return Each.Where.At != Point::Leaving && Parent->Kind == NodeKind::Block &&
           isCandidate(Code.facts<indexStatements>(), *Races.front(), Each) &&
           reachesBarrier(Code, Parent);
  });
}

/// Whether each thread that enters the block passes all of it, and a barrier in
/// it. One more barrier there then has the same threads as that one.
static bool alwaysWaits(const Program &Code, const Node &Block,
                        unsigned Depth = 0) {
  constexpr unsigned MostCalls = 8;
  auto Leaves = [](const Node &N) {
    return is_contained({NodeKind::Return, NodeKind::Break, NodeKind::Continue,
                         NodeKind::Goto, NodeKind::Label, NodeKind::Case},
                        N.Kind);
  };
  return Block.Kind == NodeKind::Block && Depth < MostCalls &&
         !anyNode(&Block, Leaves) &&
         any_of(
             Block.Children,
             [&](const Node *Each) {
               const Function *Callee = Code.definitionOf(Each->Callee);
               return isBlockBarrier(Code, *Each) ||
                      (Each->Kind == NodeKind::Call && Callee &&
                       !Callee->IsVirtual &&
                       alwaysWaits(Code, *Callee->Body, Depth + 1));
             });
}

std::optional<std::vector<Edit>>
renderRepair(const Program &Code, TextReader Read, const Rewrite &Plan,
             ArrayRef<const Node *> Regions, Note &Obstacle) {
  GuardMover Mover(Code, std::move(Read), Plan);
  for (const Node *Region : Regions)
    Mover.rewrite(*Region);
  std::optional<std::vector<Edit>> Edits = Mover.finish();
  if (!Edits && Obstacle.Message.empty())
    Obstacle = Mover.obstacle();
  return Edits;
}

namespace {

class Planner {
public:
  Planner(const Program &Code, NarrowingJudge &Judge, RaceRepair &Repair,
          Arrival Scope, bool Narrows)
      : Code(Code), Judge(Judge), Index(Code.facts<indexStatements>()),
        Repair(Repair), Narrows(Narrows) {
    Plan.Scope = Scope;
  }
  bool run();

private:
  bool fail(const Node &At, StringRef Reason);
  const Node *stepOf(const Conflict &Race) const;
  bool isInStep(const CallPath &Path) const;
  bool addStep(const Node &Statement, const Conflict &Race);
  bool addBarrier(ArrayRef<const Conflict *> Races);
  bool hold(const Node &Statement);
  bool lift(const Node &Statement, bool IsReached);
  bool liftCallers(const Function &Helper);
  bool narrowSteps(bool Spills);

  const Program &Code;
  NarrowingJudge &Judge;
  const StatementIndex &Index;
  RaceRepair &Repair;
  bool Narrows;
  Rewrite Plan;
  DenseSet<const Node *> Held;
  std::map<Range, const Node *> Regions;
  std::map<Range, const Node *> StepStatements;
  /// Whether a helper is also called by all threads at once.
  bool HasUnguardedCaller = false;
};

} // namespace

bool Planner::fail(const Node &At, StringRef Reason) {
  if (Repair.Obstacle.Message.empty())
    Repair.Obstacle = {At.Site, Reason.str()};
  return false;
}

bool Planner::liftCallers(const Function &Helper) {
  if (!Plan.Holders.insert(Helper.Where).second)
    return true;
  bool IsCalled = false;
  for (const Function *Copy : Code.copiesOf(Helper))
    for (const FunctionUse &Use : Code.usesOf(*Copy)) {
      if (Use.Site->Kind != NodeKind::Call || !Use.In)
        return fail(*Use.Site,
                    "the address of a helper that must change is taken");
      const Node &Statement = *statementOf(Use.Site);
      IsCalled = true;
      if (Index.allArrive({&Statement}, Plan.Scope))
        HasUnguardedCaller = true;
      else if (!hold(Statement))
        return false;
    }
  return IsCalled ||
         fail(*Helper.Body, "the callers of this function are out of view");
}

/// Brings all threads to the statement's place, unless it \p IsReached already,
/// by having what is around it taken apart.
bool Planner::lift(const Node &Statement, bool IsReached) {
  const Node &Parent = *Statement.Parent;
  if (IsReached && listOf(Statement))
    return true;
  if (Parent.Parent)
    return isStatement(Parent) ? hold(Parent)
                               : fail(Parent, "this is no statement");
  const Function &In = Index.functionOf(Statement);
  if (In.IsKernel)
    return fail(Statement, "some threads have returned before this point");
  return liftCallers(In);
}

/// Has a statement taken apart, with all threads passing through it.
bool Planner::hold(const Node &Statement) {
  Plan.Holders.insert(ownText(Statement));
  if (!Held.insert(&Statement).second)
    return true;
  bool IsReached = Index.allArrive({&Statement}, Plan.Scope);
  // A block on one line is laid out afresh, since it will need several.
  const Node &Parent = *Statement.Parent;
  if (Parent.Kind == NodeKind::Block && Parent.Parent && Parent.SiteIsExact &&
      !Code.text(Parent.Site).contains('\n') &&
      Code.text(Parent.Site).starts_with('{'))
    return hold(Parent);
  if (IsReached && listOf(Statement)) {
    Regions.emplace(ownText(Statement), &Statement);
    return Index.canHoldBarrier({&Statement}) ||
           fail(Statement, "this code cannot be changed");
  }
  return lift(Statement, IsReached);
}

/// The statement that makes both accesses in one execution, if there is one.
const Node *Planner::stepOf(const Conflict &Race) const {
  if (!Race.Second.At || Race.InOppositeArms)
    return nullptr;
  auto [First, Second] = mismatch(Race.First.Calls, Race.Second.Calls);
  const Node *Common = First == Race.First.Calls.end() ? Race.First.At : *First;
  const Node *Other =
      Second == Race.Second.Calls.end() ? Race.Second.At : *Second;
  while (Common && !isWithin(Other, Common))
    Common = Common->Parent;
  const Node *Step = statementOf(Common);
  // A comparison of slots and the stores that it decides on are one step.
  for (const Node *Up = Step; Up; Up = Up->Parent)
    if (Up->Kind == NodeKind::If && Index.readsShared((*Up)[1]) &&
        Index.factsOf(*Up).Diverges)
      Step = Up;
  bool IsSimple =
      Step && (Step->isExpression() ||
               (Step->Kind == NodeKind::If && Index.readsShared((*Step)[1])));
  auto Reenters = [&](const Cut &Each) { return Each.Where.Statement == Step; };
  return IsSimple && none_of(Race.Cuts, Reenters) ? Step : nullptr;
}

bool Planner::isInStep(const CallPath &Path) const {
  auto IsIn = [&](const Node *N) {
    while (N && !(isStatement(*N) && Plan.Steps.contains(ownText(*N))))
      N = N->Parent;
    return N != nullptr;
  };
  return IsIn(Path.At) || any_of(Path.Calls, IsIn);
}

bool Planner::addStep(const Node &Statement, const Conflict &Race) {
  if (Race.FirstWrites)
    return fail(Statement, "this step reads what it has just written");
  if (!Narrows && !isWithin(Race.First.At, &Statement))
    return fail(Statement, "this step reads the slot inside a call");
  Plan.Steps[ownText(Statement)].Reads.push_back(Race.First.At);
  StepStatements.emplace(ownText(Statement), &Statement);
  return hold(Statement);
}

bool Planner::addBarrier(ArrayRef<const Conflict *> Races) {
  const Conflict &Race = *Races.front();
  std::optional<Point> Where = chooseCut(Index, Races, Plan.Scope);
  // On AMD GPUs, threads that have finished do not hold a barrier up.
  if (!Where && Plan.Scope == Arrival::Block && !Code.options().TargetsSpirv &&
      Race.Among.CrossesWaves)
    if (std::optional<Point> Beside =
            bestCut(Index, Races, [&](const Cut &Each) {
              const Node &Block = *Each.Where.Statement->Parent;
              return Each.Where.At != Point::Leaving &&
                     isCandidate(Index, Race, Each) &&
                     isOnPath(Race.First, &Block) &&
                     isOnPath(Race.Second, &Block) && alwaysWaits(Code, Block);
            })) {
      Plan.Barriers.emplace(writtenPointOf(*Beside), *Beside);
      Plan.BesideOthers.insert(writtenPointOf(*Beside));
      return true;
    }
  bool IsReached = Where.has_value();
  if (!IsReached)
    Where = bestCut(Index, Races, [&](const Cut &Each) {
      const Node *Parent = Each.Where.Statement->Parent;
      for (const Node *Up = Parent; Up; Up = Up->Parent)
        if (Plan.Steps.contains(ownText(*Up)))
          return false;
      return isCandidate(Index, Race, Each) && isOnPath(Race.First, Parent) &&
             isOnPath(Race.Second, Parent);
    });
  if (!Where)
    return fail(*Race.First.At,
                Race.InOppositeArms
                    ? "the two accesses are in opposite arms of a branch"
                    : "no point between the two accesses can hold a barrier");
  Plan.Barriers.emplace(writtenPointOf(*Where), *Where);
  return Where->At == Point::Leaving ? hold(*Where->Statement)
                                     : lift(*Where->Statement, IsReached);
}

static bool isIndex(const Node *N) {
  if (N->Kind == NodeKind::Member)
    return (*N)[0]->Op == Operator::Dereference &&
           (*(*N)[0])[0]->Kind == NodeKind::This;
  return N->Kind == NodeKind::VariableRef || N->Kind == NodeKind::Builtin;
}

/// The guard that `s[t] += s[t + gap]` suggests: `t < gap`, or the same with
/// the index that the branch around the step tests.
static std::optional<Narrowing> suggestGuard(const Program &Code,
                                             const Node &Statement,
                                             const Node &Read,
                                             bool FromBranch) {
  const Node *Element = &Read;
  while (Element->Kind == NodeKind::Member)
    Element = (*Element)[0];
  if (Element->Kind != NodeKind::Index &&
      !Element->Name.ends_with("operator[]"))
    return std::nullopt;
  Narrowing Guard{nullptr, withoutCasts((*Element)[1])};
  if (Guard.Gap->Op == Operator::Add) {
    Guard = {withoutCasts((*Guard.Gap)[0]), (*Guard.Gap)[1]};
    if (Guard.Thread->IsConstant)
      std::swap(Guard.Thread, Guard.Gap);
  }
  if (Guard.Thread && !isIndex(Guard.Thread))
    Guard.Thread = nullptr;
  for (const Node *Up = Statement.Parent; Up && (FromBranch || !Guard.Thread);
       Up = Up->Parent)
    if (Up->Kind == NodeKind::If && (*Up)[1]->Op == Operator::Less &&
        isIndex(withoutCasts((*(*Up)[1])[0]))) {
      Guard.Thread = withoutCasts((*(*Up)[1])[0]);
      break;
    }
  auto IsInner = [&](const Node &Use) {
    return Use.Var && anyNode(&Statement, [&](auto &N) {
             return N.Kind == NodeKind::Declare && N.Var == Use.Var;
           });
  };
  auto IsThread = [&](const Node &N) {
    return N.Name.starts_with("threadIdx") ||
           (N.Kind == NodeKind::Member && Guard.Thread &&
            N.Name == Guard.Thread->Name) ||
           (N.Var && Guard.Thread && N.Var == Guard.Thread->Var);
  };
  guards::Definitions Known(
      Code, Code.facts<indexStatements>().functionOf(Statement));
  if (!isHarmless(Code, Guard.Gap) || anyNode(Guard.Gap, IsThread) ||
      anyNode(Guard.Gap, IsInner) || anyNode(Guard.Thread, IsInner) ||
      !Known.isInvariant(Guard.Gap, &Statement) ||
      !Known.isInvariant(Guard.Thread, &Statement))
    return std::nullopt;
  return Guard;
}

bool Planner::narrowSteps(bool Spills) {
  for (bool FromBranch : {false, true}) {
    Narrowings Guards;
    for (auto &[Text, Racing] : Plan.Steps)
      for (const Node *Twin : Index.twinsOf(*StepStatements[Text])) {
        std::optional<Narrowing> Guard;
        forEachNode(Twin, [&](const Node &N) {
          auto IsRead = [&](auto *Read) {
            return Read->Spelled == N.Spelled && Read->Kind == N.Kind;
          };
          if (!Guard && any_of(Racing.Reads, IsRead))
            Guard = suggestGuard(Code, *Twin, N, FromBranch);
        });
        if (!Guard)
          return false;
        Guard->InEachWarp = Spills;
        Guards[Twin] = *Guard;
      }
    if (Judge.allows(Guards)) {
      Plan.Narrowed = std::move(Guards);
      return true;
    }
  }
  return false;
}

bool Planner::run() {
  std::vector<const Conflict *> Rest;
  for (const Conflict *Race : Repair.Races)
    if (const Node *Statement =
            hasOpenCut(Index, *Race, Plan.Scope) ? nullptr : stepOf(*Race);
        !Statement)
      Rest.push_back(Race);
    else if (!addStep(*Statement, *Race))
      return false;
  // The barriers that move guards come first, since they may serve the others.
  std::stable_partition(Rest.begin(), Rest.end(), [&](const Conflict *Race) {
    return !hasOpenCut(Index, *Race, Plan.Scope);
  });
  while (!Rest.empty()) {
    if (!addBarrier(Rest))
      return false;
    erase_if(Rest, [&](auto *Race) { return separates(Plan.Barriers, *Race); });
  }
  // Warp barriers suffice only if narrowing keeps each warp to its own slots.
  bool Spills = false;
  for (const Conflict *Race : Repair.Races) {
    if (Plan.Scope == Arrival::Block || !Race->Among.CrossesWarps)
      continue;
    Spills = true;
    if (!Narrows || !(isInStep(Race->First) || isInStep(Race->Second)))
      return false;
  }
  if (Narrows && !Plan.Steps.empty() && !narrowSteps(Spills))
    return false;

  std::vector<const Node *> Outermost;
  for (auto [Text, Region] : Regions) {
    bool IsInner = Plan.Holders.contains(Index.functionOf(*Region).Where);
    for (const Node *Up = Region->Parent; Up; Up = Up->Parent)
      if (Regions.contains(ownText(*Up)) && ownText(*Up) != Text) {
        IsInner = true;
        for (const Node *N = Region; N != Up; N = N->Parent)
          Plan.Holders.insert(ownText(*N));
      }
    if (!IsInner)
      Outermost.push_back(Region);
  }
  auto Read = [&](Range Where) {
    return EditSet().textOf(Where, Code.sources());
  };
  for (bool Restates : {true, false}) {
    Plan.RestatesGuard = Restates;
    Note Ignored;
    if ((Restates && HasUnguardedCaller) ||
        !renderRepair(Code, Read, Plan, Outermost,
                      Restates ? Ignored : Repair.Obstacle))
      continue;
    Repair.Plan = std::move(Plan);
    Repair.Regions = std::move(Outermost);
    return true;
  }
  return false;
}

bool planRepair(const Program &Code, NarrowingJudge &Judge, RaceRepair &Repair,
                Arrival Scope, bool Narrows) {
  return Planner(Code, Judge, Repair, Scope, Narrows).run();
}

} // namespace wavelift
