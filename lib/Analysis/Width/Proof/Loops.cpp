// Tells the kinds of loop apart, and runs those whose test is Data. Such a loop
// makes the same trips for each item at both widths. It is run until what is
// known of its variables no longer changes.

#include "Proof.h"
#include "wavelift/Analysis/Effects.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace llvm;

namespace wavelift::width {

void runTrip(Proof &P, const Node &Loop, Action Body) {
  Exit Next{.Dealings = P.Dealt.size()};
  SaveAndRestore Inside(P.Continues, &Next);
  const Path Before = P.Now.Known;
  unsigned JumpsBefore = P.OpenJumps;
  Body();
  arrive(P, Next, Loop);
  if (P.OpenJumps == JumpsBefore)
    P.Now.Known = Before;
  if (Loop.Kind == NodeKind::For)
    execute(P, Loop[2]);
}

/// Whether the head of a loop knows no less than before its last trip. \p
/// Varying collects the cells that differ from trip to trip.
static bool isSettled(Proof &P, const State &Before, const State &After,
                      std::set<Cell> &Varying, const Node &Loop) {
  bool IsSame = Before.Known.Control.Uses == After.Known.Control.Uses &&
                Before.Known.Control.Is == After.Known.Control.Is;
  for (Cell Each : differences(Before, After)) {
    Value Old = lookUp(P, Before, Each, Loop),
          New = lookUp(P, After, Each, Loop);
    Old.Number = New.Number;
    bool IsJunk = Old.Is == Value::Junk && Old.Uses == New.Uses;
    IsSame &= !Varying.insert(Each).second && (IsJunk || Old == New);
  }
  return IsSame;
}

void runSteadyLoop(Proof &P, const Node &Loop) {
  constexpr unsigned MostRounds = 8;
  const Node *Test = conditionOf(Loop);
  const Path Before = P.Now.Known;
  const unsigned JumpsBefore = P.OpenJumps;
  Exit End{.Dealings = P.Dealt.size()};
  SaveAndRestore Inside(P.Breaks, &End);
  auto Trip = [&] { runTrip(P, Loop, [&] { execute(P, bodyOf(Loop)); }); };
  if (Loop.Kind == NodeKind::DoWhile)
    Trip();
  State Ended{.IsDead = true};
  std::set<Cell> Varying;
  for (unsigned Round = 0; !P.Now.IsDead && !P.isOver(Loop); ++Round) {
    const State Head = P.Now;
    Value Goes = Test ? evaluate(P, *Test) : Value{1};
    std::optional<double> Known = Goes.constant();
    if (!Known) {
      Goes = functionOf(P, Goes, *Test);
      observe(P, Goes, *Test);
      narrow(P, Goes, *Test);
    }
    if (!Known || *Known == 0)
      Ended = P.Now;
    if (Known == 0)
      break;
    Trip();
    if (P.Now.IsDead)
      break;
    P.Now = join(P, Head, P.Now, Loop);
    if (isSettled(P, Head, P.Now, Varying, Loop) && Round != 0) {
      Ended.Open = P.Now.Open;
      break;
    }
    if (Round == MostRounds) {
      P.reject(Loop, "this loop is too intricate to follow");
      break;
    }
  }
  // The threads that have returned are missing from here on.
  Path After = P.Now.IsDead ? Ended.Known : P.Now.Known;
  P.Now = std::move(Ended);
  arrive(P, End, Loop);
  if (P.OpenJumps == JumpsBefore)
    P.Now.Known = Before;
  else
    narrow(P, After.Control, Loop);
}

/// The state after one trip, which leaves no other trace.
static State tryTrip(Proof &P, const Node &Loop) {
  Exit Ignored;
  SaveAndRestore Trying(P.IsTrial, true);
  SaveAndRestore Returning(P.Returns, &Ignored), Leaving(P.Breaks, &Ignored);
  SaveAndRestore Jumps(P.OpenJumps);
  SaveAndRestore Result(P.Result);
  SaveAndRestore Arrays(P.Shared);
  SaveAndRestore Entry(P.Now);
  runTrip(P, Loop, [&] { execute(P, bodyOf(Loop)); });
  return P.Now;
}

void runLoop(Proof &P, const Node &Loop) {
  if (Loop.Kind == NodeKind::For) {
    execute(P, Loop[0]);
    if (runShuffleTree(P, Loop))
      return;
  }
  if (Loop.Kind == NodeKind::DoWhile || !conditionOf(Loop) ||
      !runDealingLoop(P, Loop, tryTrip(P, Loop)))
    runSteadyLoop(P, Loop);
}

} // namespace wavelift::width
