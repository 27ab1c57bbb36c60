#include "Prover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

Loops::Loops(Prover &All)
    : Shape(All.Context.Shape), Algebra(All.Context.Algebra),
      Context(All.Context), Values(All.Values), Reducer(All.Reducer),
      Branches(All.Branches), Evaluator(All.Evaluator), Executor(All.Executor),
      Warp(All.Warp) {}

static const Variable *variableOf(const Node *N) {
  return N && withoutCasts(*N).Kind == NodeKind::VariableRef
             ? withoutCasts(*N).Var
             : nullptr;
}

/// The variable that a write to the expression changes, if it is in one.
static const Variable *ownerOf(const Node &N) {
  bool IsPart =
      N.Kind == NodeKind::Member ||
      (N.Kind == NodeKind::Index && N[0]->Of->Kind == TypeKind::Array);
  return IsPart ? ownerOf(*N[0]) : N.Var;
}

static bool isUpdate(const Node &N) {
  return N.Kind == NodeKind::Assign || N.Op >= Operator::PreIncrement ||
         N.Op == Operator::AddressOf;
}

/// What a loop may write: targets of assignments, and references for callees.
static std::vector<const Node *> updatesIn(ArrayRef<const Node *> Parts) {
  std::vector<const Node *> Targets;
  for (const Node *Part : Parts)
    forEachNode(Part, [&](const Node &N) {
      if (isUpdate(N))
        Targets.push_back(N[0]);
      if (N.Kind == NodeKind::Call && N.Callee)
        for (auto [Parameter, Argument] :
             zip(N.Callee->Parameters, N.arguments()))
          if (Parameter->Of->Kind == TypeKind::Reference &&
              !Parameter->Of->Element->IsConst)
            Targets.push_back(Argument);
    });
  return Targets;
}

/// Whether the expression is evaluated once on every trip of the loop.
static bool isOnEveryTrip(const Node &N, const Node &Loop) {
  const Node *Outer = N.Parent;
  while (Outer != &Loop &&
         (Outer->Kind == NodeKind::Block || Outer->Op == Operator::Comma))
    Outer = Outer->Parent;
  return Outer == &Loop;
}

/// Whether an assignment pays no heed to the variable's old value, so that a
/// thread keeps what its last item gave.
static bool isOverwritten(const Node &Target, const Node &Loop) {
  const Node &Update = *Target.Parent;
  if (Update.Kind != NodeKind::Assign || Update.Op != Operator::None)
    return false;
  bool IsRead = false;
  auto Look = [&](const Node &N) { IsRead |= N.Var == Target.Var; };
  forEachNode(Update[1], Look);
  for (const Node *Outer = Update.Parent; Outer != &Loop; Outer = Outer->Parent)
    if (Outer->Kind == NodeKind::If)
      forEachNode((*Outer)[1], Look);
  return !IsRead;
}

static bool mentions(const Node *Root, const Variable *V) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) { Found |= N.Var == V; });
  return Found;
}

static bool accumulates(const Variable *V, ArrayRef<const Node *> Updates,
                        const Node &Loop) {
  return any_of(Updates, [&](const Node *Target) {
    return ownerOf(*Target) == V && !isOverwritten(*Target, Loop);
  });
}

static bool isConstant(const Node &N, int64_t Value) {
  return N.IsConstant && N.Value == Value;
}

/// Whether the step is `x /= 2` or `x >>= 1`, or else their opposites.
static bool scalesByTwo(const Node &Step, bool Down) {
  return Step.Kind == NodeKind::Assign &&
         ((Step.Op == (Down ? Operator::Div : Operator::Mul) &&
           isConstant(*Step[1], 2)) ||
          (Step.Op == (Down ? Operator::Shr : Operator::Shl) &&
           isConstant(*Step[1], 1)));
}

static bool testsPositive(const Node &Condition, const Variable *V) {
  if (Condition.Kind != NodeKind::Binary)
    return variableOf(&Condition) == V;
  bool IsStrict =
      Condition.Op == Operator::Greater || Condition.Op == Operator::NotEqual;
  return variableOf(Condition[0]) == V &&
         (IsStrict || Condition.Op == Operator::GreaterEqual) &&
         isConstant(*Condition[1], IsStrict ? 0 : 1);
}

bool Loops::reduceAcrossLanes(const Node &Loop) {
  const Node *Condition = Loop[1], *Step = Loop[2];
  const Variable *V =
      Step && isUpdate(*Step) ? variableOf((*Step)[0]) : nullptr;
  if (!V || !Condition)
    return false;
  Polynomial Start = Context.Now.Variables.lookup(V).Number;
  bool Halves = Start == Algebra.HalfWidth && scalesByTwo(*Step, true) &&
                testsPositive(*Condition, V);
  bool Doubles = Start == 1 && scalesByTwo(*Step, false) &&
                 Condition->Op == Operator::Less &&
                 variableOf((*Condition)[0]) == V &&
                 Evaluator.evaluate(*(*Condition)[1]).Number == Algebra.Width;
  if (!Halves && !Doubles)
    return false;
  const Node *Body = Loop[3];
  for (const Node *Each :
       Body->Kind == NodeKind::Block ? Body->Children : ArrayRef(Body)) {
    unsigned Shuffles = 0;
    forEachNode(Each, [&](const Node &N) { Shuffles += isWarpCall(N); });
    if (Each->Kind != NodeKind::Assign || Shuffles != 1) {
      Context.reject(*Each,
                     "this step across the lanes is not a plain reduction");
      Shuffles = 0;
    }
    Context.Now.Variables[V] = {Algebra.TreeStep};
    Warp.takeReduced();
    Executor.execute(Each);
    if (std::optional<Value> Reduced = Warp.takeReduced(); Shuffles && Reduced)
      Evaluator.write(*(*Each)[0], *Reduced);
  }
  Context.Now.Variables[V] = {Algebra.Mixed};
  return true;
}

/// What is added to an integer on every trip; 0 if it changes otherwise.
Polynomial Loops::strideOf(const Node &Target, const Node &Loop,
                           ArrayRef<const Node *> Updates) {
  auto UpdatesOf = [&](const Variable *V) {
    return count_if(Updates, [&](const Node *N) { return ownerOf(*N) == V; });
  };
  const Node &Update = *Target.Parent;
  if (!Target.Var || Target.Of->Kind != TypeKind::Integer ||
      UpdatesOf(Target.Var) != 1 || !isOnEveryTrip(Update, Loop))
    return 0;
  if (Update.Op == Operator::PreIncrement ||
      Update.Op == Operator::PostIncrement)
    return 1;
  bool IsSteady = Update.Kind == NodeKind::Assign && Update.Op == Operator::Add;
  if (IsSteady)
    forEachNode(Update[1], [&](const Node &N) {
      IsSteady &= (!N.Var ||
                   (!UpdatesOf(N.Var) &&
                    (N.IsConstant || Context.Now.Variables.contains(N.Var)))) &&
                  N.Kind != NodeKind::Call;
    });
  return IsSteady ? Evaluator.evaluate(*Update[1]).Number : 0;
}

/// Makes a counter whose stride depends on the width stand for any trip.
Team Loops::distribute(Polynomial &Counter, const Polynomial &Stride) {
  Team Among = *Algebra.teamOf(Stride);
  Algebra.TakesAnyRows |=
      Shape.HasWarpRows && Stride == Algebra.Warps && Counter == Algebra.Warp;
  Context.Sharing.LanesTakeTurns |= Stride.has(LaneAlgebra::WidthAtom);
  Counter = Counter + Algebra.trips() * Stride;
  if (std::optional<Item> Found = Algebra.itemOf(Counter, Context.Now.Known))
    return std::max(Among, Found->Across);
  bool SpansBlock =
      Algebra.Warps != 1 && Stride.dividedBy(Algebra.Warps * Algebra.Width);
  return SpansBlock ? std::max(Among, Team::Block) : Among;
}

/// Gives the variables that the loop changes their values on any trip.
Trips Loops::enterLoop(const Node &Loop, const Node *Condition,
                       ArrayRef<const Node *> Updates) {
  Trips Found;
  for (const Node *Target : Updates) {
    const Variable *V = ownerOf(*Target);
    if (!Context.Now.Variables.contains(V) || is_contained(Found.Gatherers, V))
      continue;
    Polynomial Stride = strideOf(*Target, Loop, Updates);
    bool CountsWarps =
        Stride == 1 && Context.Now.Variables[V].Number.constant() &&
        Condition && Condition->Op == Operator::Less &&
        variableOf((*Condition)[0]) == V &&
        Evaluator.evaluate(*(*Condition)[1]).Number == Algebra.Warps;
    Polynomial &Number = Context.Now.Variables[V].Number;
    bool GoesOnByRows = Algebra.TakesAnyRows && Stride == Algebra.Warps &&
                        Number != Algebra.Warp;
    Found.GoOn |= GoesOnByRows;
    if (CountsWarps) {
      Number = Algebra.Slot;
      Found.CountWarps = true;
    } else if (!LaneAlgebra::isFixed(Stride) && Algebra.teamOf(Stride) &&
               !GoesOnByRows) {
      Found.Among = std::max(Found.Among, distribute(Number, Stride));
    } else if (Stride != 0 && !LaneAlgebra::isFixed(Number)) {
      Number = Number + Algebra.fixed() * Stride;
    } else {
      Value &Held = Context.Now.Variables[V];
      Held.absorb(Value(Held));
      Found.Starts.push_back(Held);
      Number = LaneAlgebra::isFixed(Number) ? Algebra.fixed() : Algebra.Mixed;
      Found.Gatherers.push_back(V);
    }
  }
  return Found;
}

void Loops::startGathering(const Trips &Loop, const Value &Partial,
                           const Node &Where, const Node *Condition,
                           ArrayRef<const Node *> Updates) {
  for (auto [V, Start] : zip(Loop.Gatherers, Loop.Starts)) {
    Value &Held = Context.Now.Variables[V];
    Held.absorb(Partial);
    if ((!Partial.IsPartial && !Loop.GoOn) || !accumulates(V, Updates, Where))
      continue;
    // Warps that take any rows may count theirs, as an unrolled loop does.
    if (!mentions(Condition, V)) {
      Start.repeatIn(Held);
      Held.IsGathered = Held.IsGrowing = true;
    } else if (!Algebra.TakesAnyRows) {
      Context.reject(*Condition,
                     "which items are skipped here depends on the warp size");
    }
  }
}

void Loops::finishGathering(Value &Gathered, const Trips &Loop,
                            const Node &Where) {
  if (Loop.CountWarps && Gathered.IsSlot && Gathered.IsPartial) {
    Reducer.checkReduction(Gathered, ByAnything, Where);
    Gathered = Reducer.completeBlock(Gathered);
  } else if (Loop.CountWarps && !Algebra.Warps.constant()) {
    Context.reject(Where, "this loop runs once for each warp of the block");
  } else if (Loop.Among == Team::Warp && !Context.Sharing.LanesTakeTurns &&
             !Gathered.Varies && Gathered.HasTurns &&
             Gathered.Across == Team::Warp) {
    // What all lanes of a warp agree on, they have already combined.
    Reducer.checkReduction(Gathered, ByAnything, Where);
    Gathered.Across = Team::None;
    Gathered.IsPartial = Gathered.HasTurns = false;
    Gathered.IsGathered = Gathered.IsPadded = false;
    Gathered.RuledOut = 0;
  }
  Gathered.IsSlot &= !Loop.CountWarps;
}

void Loops::loop(const Node &N, const Node *Condition, const Node *Step,
                 const Node &Body) {
  bool Repeats = N.Kind != NodeKind::DoWhile,
       TookTurns = Context.Sharing.LanesTakeTurns;
  std::vector<const Node *> Updates = updatesIn({Condition, Step, &Body});
  Trips Loop = Repeats ? enterLoop(N, Condition, Updates) : Trips();
  Value Partial{0, Loop.Among, Loop.Among != Team::None};
  Partial.IsPerWarp = Loop.Among > Team::Warp && Algebra.Warps != 1;
  Value Present = Partial;
  Present.Ranks = Context.Now.Known.Control.Ranks;
  Reducer.checkTeam(Present, N);
  if (Partial.IsPartial &&
      (Context.Now.Known.Leads != Team::None || Context.Now.Known.HasLowLane ||
       !Context.Now.Known.BelowWarps.empty() ||
       (Context.Now.Known.IsFirstWarp && Partial.IsPerWarp)))
    Context.reject(N,
                   "not all the threads that share this loop's items get here");
  startGathering(Loop, Partial, N, Condition, Updates);
  State Entry = Context.Now;
  Exit End{.SkipsItems = Partial.IsPartial};
  // The second trip sees what the first one left in the variables.
  for (unsigned Trip = 0; Trip < (Repeats ? 2 : 1); ++Trip) {
    Exit Next;
    SaveAndRestore Leaving(Context.Exits.Breaks, &End),
        Skipping(Context.Exits.Continues, &Next);
    SaveAndRestore Inside(Context.Sharing.Striding,
                          std::max(Context.Sharing.Striding, Loop.Among));
    Context.Now = Entry;
    if (Condition)
      Branches.test(*Condition);
    Executor.execute(&Body);
    Context.Now = Branches.join(std::move(Context.Now), Next.Joined);
    Executor.execute(Step);
    for (const Variable *V : Loop.Gatherers) {
      Value Last = Context.Now.Variables.lookup(V), &First = Entry.Variables[V];
      Last.absorb(Context.Now.Known.Control);
      if (!Context.Now.IsDead && !LaneAlgebra::isFixed(Last.Number))
        First.Number = Algebra.Mixed;
      First.absorb(Last);
    }
  }
  Context.Sharing.LanesTakeTurns = TookTurns;
  Context.Now =
      Repeats ? Entry : Branches.join(std::move(Context.Now), End.Joined);
  for (auto [V, Start] : zip(Loop.Gatherers, Loop.Starts)) {
    Value &Gathered = Context.Now.Variables[V];
    if (!End.Joined.IsDead)
      Gathered = Values.merge(Gathered, End.Joined.Variables.lookup(V));
    Gathered.IsGrowing = Start.IsGrowing;
    finishGathering(Gathered, Loop, N);
  }
  for (const Node *Target : Updates)
    if (Partial.IsPartial && is_contained(Loop.Gatherers, Target->Var) &&
        isOverwritten(*Target, N))
      Context.Now.Variables[Target->Var].Number = Algebra.Mixed;
  Branches.resume(Entry.Known);
}

} // namespace wavelift::width
