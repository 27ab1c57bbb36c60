#include "Prover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

Branching::Branching(Prover &All)
    : Algebra(All.Context.Algebra), Context(All.Context), Values(All.Values),
      Evaluator(All.Evaluator) {}

static Operator mirrored(Operator Op) {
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

State Branching::join(State A, const State &B) {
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
    Value Own =
        std::exchange(Entry->second, Values.merge(Entry->second, Other));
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

void Branching::resume(const Path &Before) {
  Context.Now.Known.Control = Before.Control;
  for (const Exit *Each :
       {Context.Exits.Returns, Context.Exits.Breaks, Context.Exits.Continues})
    if (Each && !Each->Joined.IsDead)
      Context.Now.Known.Control.absorb(Each->Control);
}

void Branching::leave(Exit &To) {
  if (Context.Now.IsDead)
    return;
  To.Control.absorb(Context.Now.Known.Control);
  To.Joined = join(std::move(To.Joined), Context.Now);
  Context.Now.IsDead = true;
}

/// Handles `A < B` and `A == B` where A is a position as such, and no item.
bool Branching::comparePosition(const Polynomial &A, Operator Op,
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

void Branching::compare(const Node &N, State &IfTrue, State &IfFalse) {
  Value Left = Evaluator.evaluate(*N[0]), Right = Evaluator.evaluate(*N[1]);
  Operator Op = N.Op;
  if (LaneAlgebra::isFixed(Left.Number) &&
      !LaneAlgebra::isFixed(Right.Number)) {
    std::swap(Left, Right);
    Op = mirrored(Op);
  }
  IfTrue = IfFalse = Context.Now;
  bool IsNegated = Op == Operator::NotEqual || Op == Operator::Greater ||
                   Op == Operator::GreaterEqual;
  bool IsEquality = Op == Operator::Equal || Op == Operator::NotEqual;
  State &Holds = IsNegated ? IfFalse : IfTrue,
        &Fails = IsNegated ? IfTrue : IfFalse;
  const Polynomial &A = Left.Number;
  Polynomial B =
      Right.Number + (Op == Operator::LessEqual || Op == Operator::Greater);
  Value Decider = Values.fresh(Left);
  Decider.absorb(Right);
  // A partial result that is compared may be picking the least or the greatest.
  if (Decider.IsGathered)
    Decider.allowOnly(IsEquality                      ? 0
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
    std::optional<Item> Found = Algebra.itemOf(A, Context.Now.Known);
    // A loop may also count in whole turns, and add the lane later.
    if (!Found && LaneAlgebra::hasTrips(A))
      for (const Polynomial &Member : {Algebra.Lane, Algebra.Thread})
        if (!Found && Algebra.itemOf(A + Member, Context.Now.Known))
          Found.emplace();
    if (Found && !IsEquality) {
      if (Found->Factor != 0 &&
          !is_contained(Context.Now.Known.Bounded, Found->InGrid) &&
          !Algebra.excludesSurplus(A, *Found, B))
        Context.reject(
            N, "this limit may be above the count that the grid is rounded "
               "up from, and more threads would pass it at 64 lanes");
      append_range(Holds.Known.Bounded, Found->NeedBounds);
      Decider.Across = std::max(Decider.Across, Found->Across);
      Decider.Ranks |= Found->Ranks;
    } else {
      Decider.absorb(Values.settle(Left, N));
    }
    Decider.absorb(Values.settle(Right, N));
  } else {
    Decider.Ranks = 0;
  }
  Holds.Known.Control.absorb(Decider);
  Fails.Known.Control.absorb(Decider);
}

State Branching::test(const Node &Condition) {
  SaveAndRestore Deeper = Context.deeper();
  if (Context.isTooLarge(Condition))
    return Context.Now;
  const Node &N = Condition.Kind == NodeKind::Cast &&
                          Condition[0]->Of->Kind == TypeKind::Bool
                      ? *Condition[0]
                      : Condition;
  if (N.Op == Operator::Not && !N.IsConstant) {
    State Other = test(*N[0]);
    return std::exchange(Context.Now, std::move(Other));
  }
  if (N.Op == Operator::LogicalAnd) {
    State First = test(*N[0]);
    return join(std::move(First), test(*N[1]));
  }
  if (N.Op == Operator::LogicalOr) {
    State Holds = std::exchange(Context.Now, test(*N[0]));
    State Fails = test(*N[1]);
    Context.Now = join(std::move(Holds), Context.Now);
    return Fails;
  }
  State Holds, Fails;
  if (N.Kind == NodeKind::Binary && !N.IsConstant && N.Op >= Operator::Less &&
      N.Op <= Operator::NotEqual) {
    compare(N, Holds, Fails);
    Context.Now = std::move(Holds);
    return Fails;
  }
  Value Truth = Evaluator.evaluate(withoutCasts(N));
  Holds = Fails = Context.Now;
  if (std::optional<int64_t> Known = Truth.Number.constant())
    (*Known ? Fails : Holds).IsDead = true;
  else if (!comparePosition(Truth.Number, Operator::Equal, 0, Fails, Holds))
    Truth = Values.convert(Values.settle(Truth, N),
                           Truth.IsGathered ? ByAnd | ByOr : ByAnything);
  Holds.Known.Control.absorb(Truth);
  Fails.Known.Control.absorb(Truth);
  Context.Now = std::move(Holds);
  return Fails;
}

} // namespace wavelift::width
