// Loops: reductions across lanes, loops whose trips a team shares, and others.

#include "WidthProof.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {
namespace {

const Variable *variableOf(const Node *N) {
  return N && withoutCasts(*N).Kind == NodeKind::VariableRef
             ? withoutCasts(*N).Var
             : nullptr;
}

/// The variable that a write to the expression changes, if it is in one.
const Variable *ownerOf(const Node &N) {
  bool IsPart =
      N.Kind == NodeKind::Member ||
      (N.Kind == NodeKind::Index && N[0]->Of->Kind == TypeKind::Array);
  return IsPart ? ownerOf(*N[0]) : N.Var;
}

bool isUpdate(const Node &N) {
  return N.Kind == NodeKind::Assign || N.Op >= Operator::PreIncrement ||
         N.Op == Operator::AddressOf;
}

/// What a loop may write: targets of assignments, and references for callees.
std::vector<const Node *> updatesIn(ArrayRef<const Node *> Parts) {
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
bool isOnEveryTrip(const Node &N, const Node &Loop) {
  const Node *Outer = N.Parent;
  while (Outer != &Loop &&
         (Outer->Kind == NodeKind::Block || Outer->Op == Operator::Comma))
    Outer = Outer->Parent;
  return Outer == &Loop;
}

bool isConstant(const Node &N, int64_t Value) {
  return N.IsConstant && N.Value == Value;
}

/// Whether the step is `x /= 2` or `x >>= 1`, or else their opposites.
bool scalesByTwo(const Node &Step, bool Down) {
  return Step.Kind == NodeKind::Assign &&
         ((Step.Op == (Down ? Operator::Div : Operator::Mul) &&
           isConstant(*Step[1], 2)) ||
          (Step.Op == (Down ? Operator::Shr : Operator::Shl) &&
           isConstant(*Step[1], 1)));
}

bool testsPositive(const Node &Condition, const Variable *V) {
  if (Condition.Kind != NodeKind::Binary)
    return variableOf(&Condition) == V;
  bool IsStrict =
      Condition.Op == Operator::Greater || Condition.Op == Operator::NotEqual;
  return variableOf(Condition[0]) == V &&
         (IsStrict || Condition.Op == Operator::GreaterEqual) &&
         isConstant(*Condition[1], IsStrict ? 0 : 1);
}

} // namespace

/// Runs a loop over all the powers of two below the warp size, in either order.
bool WidthProver::reduceAcrossLanes(const Node &Loop) {
  const Node *Condition = Loop[1], *Step = Loop[2];
  const Variable *V =
      Step && isUpdate(*Step) ? variableOf((*Step)[0]) : nullptr;
  if (!V || !Condition)
    return false;
  Polynomial Start = Now.Variables.lookup(V).Number;
  bool Halves = Start == Algebra.HalfWidth && scalesByTwo(*Step, true) &&
                testsPositive(*Condition, V);
  bool Doubles = Start == 1 && scalesByTwo(*Step, false) &&
                 Condition->Op == Operator::Less &&
                 variableOf((*Condition)[0]) == V &&
                 evaluate(*(*Condition)[1]).Number == Algebra.Width;
  if (!Halves && !Doubles)
    return false;
  const Node *Body = Loop[3];
  for (const Node *Each :
       Body->Kind == NodeKind::Block ? Body->Children : ArrayRef(Body)) {
    unsigned Shuffles = 0;
    forEachNode(Each, [&](const Node &N) { Shuffles += isWarpCall(N); });
    if (Each->Kind != NodeKind::Assign || Shuffles != 1) {
      doubt(*Each, "this step across the lanes is not a plain reduction");
      Shuffles = 0;
    }
    Now.Variables[V] = {Algebra.TreeStep};
    Reduced.reset();
    execute(Each);
    if (Shuffles && Reduced)
      write(*(*Each)[0], *Reduced);
  }
  Now.Variables[V] = {Algebra.Mixed};
  return true;
}

/// Gives the variables that the loop changes their values on any trip. Returns
/// the team that shares the trips.
Team WidthProver::enterLoop(const Node &Loop, const Node *Condition,
                            ArrayRef<const Node *> Updates,
                            std::vector<const Variable *> &Gatherers) {
  auto UpdatesOf = [&](const Variable *V) {
    return count_if(Updates, [&](const Node *N) { return ownerOf(*N) == V; });
  };
  Team Among = Team::None;
  for (const Node *Target : Updates) {
    const Variable *V = ownerOf(*Target);
    if (!Now.Variables.contains(V) || is_contained(Gatherers, V))
      continue;
    const Node &Update = *Target->Parent;
    bool IsSteady = Target->Var && V->Of->Kind == TypeKind::Integer &&
                    UpdatesOf(V) == 1 && isOnEveryTrip(Update, Loop);
    Polynomial Stride = 0;
    if (IsSteady && Update.Kind == NodeKind::Assign &&
        Update.Op == Operator::Add) {
      forEachNode(Update[1], [&](const Node &N) {
        IsSteady &= !N.Var || !UpdatesOf(N.Var);
      });
      Stride = IsSteady ? evaluate(*Update[1]).Number : 0;
    } else if (IsSteady && (Update.Op == Operator::PreIncrement ||
                            Update.Op == Operator::PostIncrement)) {
      Stride = 1;
    }
    bool CountsWarps = Stride == 1 && Now.Variables[V].Number.constant() &&
                       Condition && Condition->Op == Operator::Less &&
                       variableOf((*Condition)[0]) == V &&
                       !Algebra.Warps.constant() &&
                       evaluate(*(*Condition)[1]).Number == Algebra.Warps;
    Polynomial &Number = Now.Variables[V].Number;
    std::optional<Team> Strides = Algebra.teamOf(Stride);
    if (CountsWarps) {
      Number = Algebra.Slot;
    } else if (Strides && !LaneAlgebra::isFixed(Stride) &&
               !(Algebra.TakesAnyRows && Stride == Algebra.Warps &&
                 Number != Algebra.Warp)) {
      Algebra.TakesAnyRows |= Shape.HasWarpRows && Stride == Algebra.Warps &&
                              Number == Algebra.Warp;
      Number = Number + Algebra.trips() * Stride;
      // A stride over several warps need not cover the whole block.
      if (std::optional<Item> Found = Algebra.itemOf(Number, Now.Known))
        Strides = std::max(*Strides, Found->Across);
      else if (Stride.dividedBy(Algebra.Warps * Algebra.Width) &&
               Algebra.Warps != 1)
        Strides = std::max(*Strides, Team::Block);
      Among = std::max(Among, *Strides);
      LanesTakeTurns |= Stride.has(LaneAlgebra::WidthAtom);
    } else if (Stride != 0 && !LaneAlgebra::isFixed(Number)) {
      Number = Number + Algebra.fixed() * Stride;
    } else {
      Number = LaneAlgebra::isFixed(Number) ? Algebra.fixed() : Algebra.Mixed;
      Gatherers.push_back(V);
    }
  }
  return Among;
}

void WidthProver::loop(const Node &N, const Node *Condition, const Node *Step,
                       const Node &Body) {
  bool Repeats = N.Kind != NodeKind::DoWhile;
  std::vector<const Variable *> Gatherers;
  SaveAndRestore Outside(LanesTakeTurns);
  Team Among = Team::None;
  if (Repeats)
    Among =
        enterLoop(N, Condition, updatesIn({Condition, Step, &Body}), Gatherers);
  Value Share{0, Among, Among != Team::None};
  for (const Variable *V : Gatherers)
    Now.Variables[V].absorb(Share);
  State Entry = Now;
  Exit End{.EndsShare = Share.IsPartial};
  // The second trip sees what the first one left in the variables.
  for (unsigned Trip = 0; Trip < (Repeats ? 2 : 1); ++Trip) {
    Exit Next;
    SaveAndRestore Leaving(Breaks, &End), Skipping(Continues, &Next);
    SaveAndRestore Shared(Striding, std::max(Striding, Among));
    Now = Entry;
    if (Condition)
      End.Joined = join(std::move(End.Joined), test(*Condition));
    execute(&Body);
    Now = join(std::move(Now), Next.Joined);
    execute(Step);
    for (const Variable *V : Gatherers) {
      Value Last = Now.Variables.lookup(V), &First = Entry.Variables[V];
      Last.absorb(Now.Known.Control);
      if (!Now.IsDead && !LaneAlgebra::isFixed(Last.Number))
        First.Number = Algebra.Mixed;
      First.absorb(Last);
    }
  }
  Now = Repeats ? Entry : join(std::move(Now), End.Joined);
  for (const Variable *V : Gatherers) {
    Value &Gathered = Now.Variables[V];
    if (!End.Joined.IsDead)
      Gathered = merge(Gathered, End.Joined.Variables.lookup(V));
    // What all lanes of a warp agree on, they have already combined.
    if (Among == Team::Warp && !Outside.get() && !Gathered.Varies &&
        Gathered.Across == Team::Warp)
      Gathered = {Gathered.Number};
  }
  resume(Entry.Known);
}

} // namespace wavelift
