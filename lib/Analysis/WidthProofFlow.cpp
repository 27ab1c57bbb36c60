// Statements and conditions.

#include "WidthProof.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {
namespace {

Operator mirrored(Operator Op) {
  switch (Op) {
  case Operator::Less:
    return Operator::Greater;
  case Operator::Greater:
    return Operator::Less;
  case Operator::LessEqual:
    return Operator::GreaterEqual;
  case Operator::GreaterEqual:
    return Operator::LessEqual;
  default:
    return Op;
  }
}

} // namespace

WidthProver::Value WidthProver::merge(const Value &A, const Value &B) {
  Value Both = A, Rest = B;
  if (A.Number == B.Number)
    Rest.Number = 0;
  else
    Both.absorb(A);
  Both.absorb(Rest);
  if (A.IsGathered != B.IsGathered && !Both.IsGrowing)
    (A.IsGathered ? B : A).repeatIn(Both);
  if (A.Number != B.Number)
    Both.Number =
        LaneAlgebra::isFixed(A.Number) && LaneAlgebra::isFixed(B.Number)
            ? Algebra.fixed()
            : Algebra.Mixed;
  if (A.Base != B.Base)
    Both.Number = Algebra.Mixed;
  Both.Depth = std::max(A.Depth, B.Depth);
  return Both;
}

WidthProver::State WidthProver::join(State A, const State &B) {
  if (A.IsDead || B.IsDead)
    return A.IsDead ? B : A;
  Value Control = A.Known.Control;
  Control.absorb(B.Known.Control);
  for (const auto &[V, Other] : B.Variables) {
    auto [Entry, IsNew] = A.Variables.try_emplace(V, Other);
    bool Differs = Entry->second.Number != Other.Number;

    // What only the first warp goes on to combine is of no use in the others.
    if (Differs && A.Known.IsFirstWarp != B.Known.IsFirstWarp &&
        (Entry->second.IsPartial || Other.IsPartial)) {
      if (B.Known.IsFirstWarp)
        Entry->second = Other;
      Entry->second.OnlyFirst |= ByWarp;
      continue;
    }
    Value Own = std::exchange(Entry->second, merge(Entry->second, Other));
    if (bool IsOwn = isPadding(A.Known, B.Known);
        Differs && (IsOwn || isPadding(B.Known, A.Known))) {
      (IsOwn ? Own : Other).repeatIn(Entry->second);
      Entry->second.IsPadded = true;
    }
    if (Differs)
      Entry->second.absorb(Control);
  }
  Path &Known = A.Known;
  erase_if(Known.Bounded, [&](const Polynomial &Each) {
    return !is_contained(B.Known.Bounded, Each);
  });
  erase_if(Known.BelowWarps, [&](const Polynomial &Each) {
    return !is_contained(B.Known.BelowWarps, Each);
  });
  Known.HasLowLane &= B.Known.HasLowLane;
  Known.HasLowThread &= B.Known.HasLowThread;
  Known.Leads = std::min(Known.Leads, B.Known.Leads);
  Known.IsFirstWarp &= B.Known.IsFirstWarp;
  Known.Control = Control;
  return A;
}

/// After a statement, the threads that entered it are together again, except
/// for those that jumped out.
void WidthProver::resume(const Path &Before) {
  Now.Known.Control = Before.Control;
  for (const Exit *Each : {Returns, Breaks, Continues})
    if (Each && !Each->Joined.IsDead)
      Now.Known.Control.absorb(Each->Control);
}

void WidthProver::leave(Exit &To) {
  if (Now.IsDead)
    return;
  To.Control.absorb(Now.Known.Control);
  To.Joined = join(std::move(To.Joined), Now);
  Now.IsDead = true;
}

/// Handles `A < B` and `A == B` where A is a position as such, and no item.
bool WidthProver::comparePosition(const Polynomial &A, Operator Op,
                                  const Polynomial &B, State &IfTrue,
                                  State &IfFalse) {
  Path &Known = IfTrue.Known;
  bool IsLane = A == Algebra.Lane, IsThread = A == Algebra.Thread;
  if (Op == Operator::Equal) {
    if (B != 0 || (!IsLane && !IsThread && A != Algebra.Warp))
      return false;
    Known.IsFirstWarp |= !IsLane;
    if (IsLane || IsThread)
      Known.Leads = IsLane ? Team::Warp : Team::Block;
    return true;
  }
  if (B == Algebra.Width && (A == Algebra.Threads || IsLane)) {
    (IsLane ? IfFalse : IfTrue).IsDead = true;
    return true;
  }
  if (IsThread && B == Algebra.Width)
    return Known.IsFirstWarp = true;
  if (B == Algebra.Warps && (IsLane || IsThread || A == Algebra.Slot)) {
    Known.BelowWarps.push_back(A);
    if (IsThread && !IsLane)
      Known.BelowWarps.push_back(Algebra.Lane);
    if (!B.constant() || A == Algebra.Slot)
      return true;
  }
  if ((!IsLane && !IsThread) || !B.constant() || B.constant() > 32)
    return false;
  Known.HasLowThread |= IsThread;
  return Known.HasLowLane = true;
}

void WidthProver::compare(const Node &N, State &IfTrue, State &IfFalse) {
  Value Left = evaluate(*N[0]), Right = evaluate(*N[1]);
  Operator Op = N.Op;
  if (LaneAlgebra::isFixed(Left.Number) &&
      !LaneAlgebra::isFixed(Right.Number)) {
    std::swap(Left, Right);
    Op = mirrored(Op);
  }
  IfTrue = IfFalse = Now;
  bool IsNegated = Op == Operator::NotEqual || Op == Operator::Greater ||
                   Op == Operator::GreaterEqual;
  bool IsEquality = Op == Operator::Equal || Op == Operator::NotEqual;
  State &Holds = IsNegated ? IfFalse : IfTrue,
        &Fails = IsNegated ? IfTrue : IfFalse;
  const Polynomial &A = Left.Number;
  Polynomial B =
      Right.Number + (Op == Operator::LessEqual || Op == Operator::Greater);
  Value Decider = fresh(Left);
  Decider.absorb(Right);
  // A share that is compared may be picking the least or the greatest.
  if (Decider.IsGathered)
    Decider.spoilAllBut(IsEquality                      ? 0
                        : IsNegated == Right.IsGathered ? ByMax
                                                        : ByMin);
  if (A == Algebra.Thread && !IsEquality && B == Algebra.Width)
    Decider.Varies = false;
  if (std::optional<int64_t> Gap = (A - B).constant()) {
    ((IsEquality ? *Gap == 0 : *Gap < 0) ? Fails : Holds).IsDead = true;
    return;
  }
  if (!comparePosition(A, IsEquality ? Operator::Equal : Operator::Less, B,
                       Holds, Fails)) {
    std::optional<Item> Found = Algebra.itemOf(A, Now.Known);
    // A loop may also count in whole turns, and add the lane later.
    if (!Found && LaneAlgebra::hasTrips(A))
      for (const Polynomial &Member : {Algebra.Lane, Algebra.Thread})
        if (!Found && Algebra.itemOf(A + Member, Now.Known))
          Found.emplace();
    if (Found && !IsEquality) {
      if (Found->Factor != 0 &&
          !is_contained(Now.Known.Bounded, Found->InGrid) &&
          !Algebra.excludesSurplus(A, *Found, B))
        doubt(N, "this limit may be above the count that the grid is rounded "
                 "up from, and more threads would pass it at 64 lanes");
      append_range(Holds.Known.Bounded, Found->NeedBounds);
      Decider.Across = std::max(Decider.Across, Found->Across);
      Decider.Ranks |= Found->Ranks;
    } else {
      Decider.absorb(settle(Left, N));
    }
    Decider.absorb(settle(Right, N));
  } else {
    Decider.Ranks = 0;
  }
  Holds.Known.Control.absorb(Decider);
  Fails.Known.Control.absorb(Decider);
}

/// Goes on where the condition holds, and returns the state where it does not.
WidthProver::State WidthProver::test(const Node &Condition) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooLarge(Condition))
    return Now;
  const Node &N = Condition.Kind == NodeKind::Cast &&
                          Condition[0]->Of->Kind == TypeKind::Bool
                      ? *Condition[0]
                      : Condition;
  if (N.Op == Operator::Not && !N.IsConstant) {
    State Other = test(*N[0]);
    return std::exchange(Now, std::move(Other));
  }
  if (N.Op == Operator::LogicalAnd) {
    State First = test(*N[0]);
    return join(std::move(First), test(*N[1]));
  }
  if (N.Op == Operator::LogicalOr) {
    State Holds = std::exchange(Now, test(*N[0]));
    State Fails = test(*N[1]);
    Now = join(std::move(Holds), Now);
    return Fails;
  }
  State Holds, Fails;
  if (N.Kind == NodeKind::Binary && !N.IsConstant && N.Op >= Operator::Less &&
      N.Op <= Operator::NotEqual) {
    compare(N, Holds, Fails);
    Now = std::move(Holds);
    return Fails;
  }
  Value Truth = evaluate(withoutCasts(N));
  Holds = Fails = Now;
  if (std::optional<int64_t> Known = Truth.Number.constant())
    (*Known ? Fails : Holds).IsDead = true;
  else if (!comparePosition(Truth.Number, Operator::Equal, 0, Fails, Holds))
    Truth =
        convert(settle(Truth, N), Truth.IsGathered ? ByAnd | ByOr : ByAnything);
  Holds.Known.Control.absorb(Truth);
  Fails.Known.Control.absorb(Truth);
  Now = std::move(Holds);
  return Fails;
}

void WidthProver::branch(const Node &N) {
  execute(N[0]);
  Path Before = Now.Known;
  State Other = test(*N[1]);
  execute(N[2]);
  std::swap(Now, Other);
  execute(N[3]);
  Now = join(std::move(Now), Other);
  resume(Before);
}

void WidthProver::select(const Node &N) {
  execute(N[0]);
  Path Before = Now.Known;
  Now.Known.Control.absorb(data(*N[1]));
  State Entry = Now;
  Exit End;
  {
    SaveAndRestore Inside(Breaks, &End);
    bool IsList = N[2]->Kind == NodeKind::Block;
    for (const Node *Each : IsList ? N[2]->Children : N.Children.take_back()) {
      if (Each->Kind == NodeKind::Case)
        Now = join(std::move(Now), Entry);
      while (Each->Kind == NodeKind::Case)
        Each = (*Each)[1];
      execute(Each);
    }
  }
  Now = join(join(std::move(Now), Entry), End.Joined);
  resume(Before);
}

void WidthProver::execute(const Node *N) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (!N || isTooLarge(*N))
    return;
  if (N->isExpression()) {
    evaluate(*N);
    return;
  }
  if (N->HasErrors)
    doubt(*N, "this code could not be parsed");
  switch (N->Kind) {
  case NodeKind::Block:
  case NodeKind::DeclGroup:
    for (const Node *Each : N->Children)
      execute(Each);
    return;
  case NodeKind::Declare: {
    const Node *Init = (*N)[0];
    Value Initial = !Init                                     ? fresh()
                    : N->Var->Of->Kind == TypeKind::Reference ? address(*Init)
                                                              : evaluate(*Init);
    Now.Variables[N->Var] = std::move(Initial);
    return;
  }
  case NodeKind::If:
    return branch(*N);
  case NodeKind::Switch:
    return select(*N);
  case NodeKind::For:
    execute((*N)[0]);
    if (!reduceAcrossLanes(*N))
      loop(*N, (*N)[1], (*N)[2], *(*N)[3]);
    return;
  case NodeKind::While:
    return loop(*N, (*N)[0], nullptr, *(*N)[1]);
  case NodeKind::DoWhile:
    // As `do { ... } while (0)` in a macro.
    if (const Node &Again = withoutCasts(*(*N)[0]);
        Again.IsConstant && !Again.Value)
      return loop(*N, nullptr, nullptr, *(*N)[1]);
    break;
  case NodeKind::Return:
  case NodeKind::Break:
  case NodeKind::Continue:
    return jump(*N);
  case NodeKind::Empty:
    return;
  default:
    break;
  }
  doubt(*N, N->Kind == NodeKind::Asm ? "this assembly is ported for 32 lanes"
                                     : "this statement is not followed");
}

void WidthProver::jump(const Node &N) {
  Exit *To = N.Kind == NodeKind::Return  ? Returns
             : N.Kind == NodeKind::Break ? Breaks
                                         : Continues;
  if (N.Kind == NodeKind::Return && N[0]) {
    Value Result = evaluate(*N[0]);
    if (!To->Joined.IsDead)
      Result.absorb(Now.Known.Control);
    if (!Now.IsDead)
      To->Result = To->Result ? merge(*To->Result, Result) : Result;
  }
  if (To && (To->EndsShare ||
             (N.Kind == NodeKind::Return && Striding > To->Striding)))
    doubt(N, "which items are skipped here depends on the warp size");
  if (To)
    leave(*To);
}

} // namespace wavelift
