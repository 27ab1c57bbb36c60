// Loops whose stride depends on the width. They deal items out to a team:
//
//   for (int i = start + lane; i < end; i += warpSize)        // with its limit
//   for (int at = 0; at < n; at += warpSize) if (at + lane < n)  // whole turns
//
// Member m has the items m, m + count, m + 2 count and so on. If all members
// have one start and one end, and none leaves early, they cover the same items
// at any width. In whole turns they go on past the end, by more or less, so
// each use of the item needs a limit that is no higher.
//
// Which items a thread gets does depend on the width. So nothing may pass from
// one turn to the next, or out of the loop, but a share of a reduction.

#include "Proof.h"
#include "wavelift/Analysis/Effects.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {
namespace {

class Dealer {
public:
  Dealer(Proof &P, const Node &Loop) : P(P), Loop(Loop), Entry(P.Now) {}
  bool run(const State &Tried);

private:
  void findCounters(const State &Tried);
  bool splitTest(const Node &Test);
  bool countsWarps(const State &Tried);
  bool leadsIntoRows() const;
  void runLeadIn();
  std::optional<Item> findItem(const Value &Difference,
                               const Polynomial &Turns);
  bool enterTurn();
  void runBody(ArrayRef<const Node *> Conditions);
  bool runTurn();
  void leave();

  Proof &P;
  const Node &Loop;
  State Entry;
  /// What each trip adds to the counters, and the other cells that it changes.
  std::map<Cell, Polynomial> Strides;
  std::vector<Cell> Changed;
  /// The comparison of a counter in the loop's test, and the test's other
  /// parts.
  const Node *End = nullptr;
  SmallVector<const Node *> Others;
  bool IsOverSlots = false;
};

void Dealer::findCounters(const State &Tried) {
  for (Cell Each : differences(Entry, Tried)) {
    Value Old = lookUp(P, Entry, Each, Loop),
          New = lookUp(P, Tried, Each, Loop);
    Polynomial Stride = New.Number - Old.Number;
    bool IsOfTeam = any_of(P.Where.Teams, [&](const Team &Members) {
      std::optional<Polynomial> Factor = Stride.dividedBy(Members.Count);
      return Factor && P.Where.isSteady(*Factor);
    });
    if (Old.Is == Value::Data && New.Is == Value::Data && IsOfTeam &&
        !P.Where.isSteady(Stride))
      Strides[Each] = Stride;
    else
      Changed.push_back(Each);
  }
}

/// False if more than one part of the test is about a counter.
bool Dealer::splitTest(const Node &Test) {
  if (Test.Op == Operator::LogicalAnd)
    return splitTest(*Test[0]) && splitTest(*Test[1]);
  if (!anyNode(&Test, [&](const Node &N) {
        return N.Var && Strides.contains({N.Var});
      })) {
    Others.push_back(&Test);
    return true;
  }
  return !std::exchange(End, &Test);
}

/// Whether it is `for (k = 0; k < warps; ++k)` over the slots of the warps.
bool Dealer::countsWarps(const State &Tried) {
  const Node &Test = *conditionOf(Loop);
  if (Test.Op != Operator::Less || !isHarmless(P.Code, &Test))
    return false;
  const Cell Counter{withoutCasts(Test[0])->Var};
  bool ReadsSlots = anyNode(bodyOf(Loop), [&](const Node &N) {
    return N.Var && Entry.Cells.contains({N.Var, Cell::WarpSlots});
  });
  if (!ReadsSlots || lookUp(P, Entry, Counter, Loop).constant() != 0 ||
      lookUp(P, Tried, Counter, Loop).constant() != 1 ||
      evaluate(P, *Test[1]) != Value{P.Where.Warps})
    return false;
  erase(Changed, Counter);
  Strides[Counter] = 1;
  return true;
}

/// Whether this is the unrolled first part of a loop over a block's rows, whose
/// number the host has fitted to the data:
///
///   int t = threadIdx.y;
///   for (int k = 0; k < n / blockDim.y - 7; ++k, t += blockDim.y) sum += ...;
///   for (; t < n; t += blockDim.y) sum += ...;
bool Dealer::leadsIntoRows() const {
  if (!P.Shape.FitsRowsToData || Strides.size() != 1 ||
      Loop.Parent->Kind != NodeKind::Block)
    return false;
  const auto &[Counter, Stride] = *Strides.begin();
  ArrayRef<const Node *> Rest = Loop.Parent->Children.drop_until(
      [&](const Node *Each) { return Each == &Loop; });
  auto Writes = [](const Node &N) {
    const Variable *Var =
        N.Kind == NodeKind::Assign ? variableOf(N[0]) : nullptr;
    return N.Kind == NodeKind::Assign && (!Var || Var->Class > Storage::Local);
  };
  auto DoesMore = [&](const Node &N) {
    return Writes(N) || (N.Kind == NodeKind::Call && !isPureCall(P.Code, N));
  };
  return Stride == P.Where.Warps &&
         lookUp(P, Entry, Counter, Loop) == Value{P.Where.Warp} &&
         !anyNode(&Loop, DoesMore) && Rest.size() > 1 &&
         Rest[1]->Kind == NodeKind::For && !(*Rest[1])[0] &&
         anyNode(conditionOf(*Rest[1]),
                 [&](const Node &N) { return N.Var == Counter.In; });
}

/// This form alone rests on a premise. In CUDA the kernel already runs with any
/// number of rows up to 32, as the data has it, so the two loops are taken to
/// add up the same terms for any number. Only floating-point sums may come of
/// it.
void Dealer::runLeadIn() {
  {
    SaveAndRestore Rows(P.Where.TakesAnyRows, true);
    runSteadyLoop(P, Loop);
  }
  for (Cell Each : differences(Entry, P.Now)) {
    const Type *Sum = nullptr;
    bool IsOnlyAddedTo = !anyNode(&Loop, [&](const Node &N) {
      if (N.Kind != NodeKind::Assign || variableOf(N[0]) != Each.In)
        return false;
      Sum = N[0]->Of;
      return N.Op != Operator::Add || Sum->Kind != TypeKind::Floating;
    });
    Value Held = lookUp(P, P.Now, Each, Loop);
    absorb(Held, {.Uses = {Unused, Spread}}, Loop);
    if (Strides.contains(Each))
      Held = {P.Where.Warp};
    else if (Sum && IsOnlyAddedTo && Held.Is == Value::Data &&
             lookUp(P, Entry, Each, Loop).constant() == 0)
      Held = {.Number = Held.Number,
              .Is = Value::Share,
              .Uses = Held.Uses,
              .By = Reduction::Sum,
              .Of = Sum};
    else
      Held = junk(P, Held, Loop, "this value would differ at 64 lanes");
    P.Now.set(Each, std::move(Held));
  }
}

/// The item that a loop deals out while \p Difference is negative.
std::optional<Item> Dealer::findItem(const Value &Difference,
                                     const Polynomial &Turns) {
  const Positions &Where = P.Where;
  unsigned TurnDigit = FirstTurnDigit + P.Dealt.size();
  for (const Team &Members : Where.Teams) {
    Polynomial Lead = Turns * Members.Count, Index = Members.Index + Lead;
    Polynomial Factor = coefficientOf(Difference.Number, Lead);
    if (!isPositive(Factor) || !Where.isSteady(Factor))
      continue;
    // What a loop in whole turns leaves for its body to add.
    for (const Polynomial &Missing : {Polynomial(), Where.Lane, Where.Warp,
                                      Where.Warp * Where.Width + Where.Lane}) {
      Value Reach = Difference;
      Reach.Number = Factor * (Index - Missing) - Difference.Number;
      Value Common = functionOf(P, Reach, *End);
      if (Common.Is == Value::Junk ||
          (Members.Digits & ~Common.digitsWith(Unused)))
        continue;
      observe(P, Common, *End);
      narrow(P, Common, *End);
      P.Now.Known.PartsWarps |=
          Missing == Where.Lane && (Members.Digits & bitOf(WarpDigit));
      if (Missing == 0)
        P.Now.Known.Limits.push_back(
            {Use(Where.Items.size()), Factor, Reach.Number});
      return Item{Index,        Lead,        Members.Digits | bitOf(TurnDigit),
                  Reach.Number, Factor,      Turns,
                  TurnDigit,    Members.Kind};
    }
  }
  return std::nullopt;
}

/// Gives the variables their values in any turn, and the path the loop's item.
bool Dealer::enterTurn() {
  Polynomial Turns = P.Where.turns();
  const Use New = P.Where.Items.size();
  P.Now = Entry;
  for (const auto &[Counter, Stride] : Strides) {
    Value Held = lookUp(P, Entry, Counter, Loop);
    Held.Number = Held.Number + Turns * Stride;
    P.Now.set(Counter, std::move(Held));
  }
  for (auto [I, Each] : enumerate(Changed))
    P.Now.set(Each, {.Number = P.Where.unknown(),
                     .Is = Value::Share,
                     .GrowsOver = New,
                     .Gatherer = unsigned(New << 16 | I)});
  unsigned TurnDigit = FirstTurnDigit + P.Dealt.size();
  std::optional<Item> Found = Item{.Index = Turns,
                                   .Digits = bitOf(TurnDigit),
                                   .TurnDigit = TurnDigit,
                                   .Kind = Turns};
  if (!IsOverSlots) {
    std::optional<Value> Difference = differenceOf(P, *End);
    // An unsigned `i - 5 < n` would end the loop for the first lanes.
    bool MayWrap =
        Difference && !(*End)[0]->Of->IsSigned &&
        anyNode(End, [](auto &N) { return N.Op == Operator::Sub; }) &&
        !withoutCasts((*End)[0])->Var;
    Found =
        Difference && !MayWrap ? findItem(*Difference, Turns) : std::nullopt;
  }
  if (!Found || TurnDigit == DigitCount)
    return false;
  P.Where.Items.push_back(*Found);
  P.Dealt.push_back(New);
  if (P.Now.Known.limitOf(New))
    narrow(P, settle(P, {Found->Index}, Loop), Loop);
  return true;
}

/// The other parts of the test are the same in every turn, and so act as a
/// branch around the body.
void Dealer::runBody(ArrayRef<const Node *> Conditions) {
  if (Conditions.empty())
    return execute(P, bodyOf(Loop));
  const Node &First = *Conditions.front();
  Value Holds = functionOf(P, evaluate(P, First), First);
  if (Holds.Is == Value::Junk ||
      (P.Where.Items[P.Dealt.back()].Digits & ~Holds.digitsWith(Unused)))
    P.reject(First, "which items are skipped here depends on the warp size");
  branch(P, First, [&] { runBody(Conditions.drop_front()); }, [] {});
}

/// Runs a turn until it changes no cell that was taken to stay.
bool Dealer::runTurn() {
  for (size_t Known = SIZE_MAX; Known != Changed.size() && !P.isOver(Loop);) {
    Known = Changed.size();
    Exit Never{.Dealings = P.Dealt.size()};
    SaveAndRestore Leaving(P.Breaks, &Never);
    SaveAndRestore Inside(P.Dealt);
    if (!enterTurn())
      return false;
    const State Start = P.Now;
    runTrip(P, Loop, [&] { runBody(Others); });
    P.OpenJumps -= Never.Jumps;
    for (const auto &[Counter, Stride] : Strides)
      if (lookUp(P, P.Now, Counter, Loop).Number !=
          lookUp(P, Start, Counter, Loop).Number + Stride)
        P.reject(Loop, "this loop's stride is not the same in every turn");
    for (Cell Each : differences(Start, P.Now))
      if (!Strides.contains(Each) && !is_contained(Changed, Each))
        Changed.push_back(Each);
  }
  Entry.Open = P.Now.Open;
  return true;
}

void Dealer::leave() {
  State After = Entry;
  auto Spoil = [&](Cell Where) {
    Value Held = lookUp(P, P.Now, Where, Loop);
    // The digits of the turns are about to be used again.
    std::fill(Held.Uses.begin() + FirstTurnDigit, Held.Uses.end(), Unused);
    After.set(Where,
              junk(P, Held, Loop,
                   "what this loop leaves in a variable depends on which "
                   "items the thread gets"));
  };
  for_each(make_first_range(Strides), Spoil);
  const State Last = P.Now;
  P.Now.Known = Entry.Known;
  for (auto [I, Each] : enumerate(Changed)) {
    Value Grown = lookUp(P, Last, Each, Loop);
    if (Grown.Gatherer == (Grown.GrowsOver << 16 | I) &&
        Grown.GrowsOver >= FirstDealt &&
        !is_contained(P.Dealt, Grown.GrowsOver))
      After.set(Each,
                finishGathering(P, lookUp(P, Entry, Each, Loop), Grown, Loop));
    else
      Spoil(Each);
  }
  P.Now = std::move(After);
}

bool Dealer::run(const State &Tried) {
  if (Tried.IsDead)
    return false;
  findCounters(Tried);
  IsOverSlots = Strides.empty() && countsWarps(Tried);
  if (Strides.empty() || (!IsOverSlots && !splitTest(*conditionOf(Loop))))
    return false;
  if (!IsOverSlots && !End) {
    if (!leadsIntoRows())
      return false;
    runLeadIn();
    return true;
  }
  // The second turn's accesses meet those of the first.
  for (unsigned Turn = 0; Turn != 2; ++Turn)
    if (!runTurn()) {
      P.Now = Entry;
      P.reject(*conditionOf(Loop),
               "this loop may cover other items at 64 lanes");
      return false;
    }
  leave();
  return true;
}

} // namespace

bool runDealingLoop(Proof &P, const Node &Loop, const State &Tried) {
  return Dealer(P, Loop).run(Tried);
}

} // namespace wavelift::width
